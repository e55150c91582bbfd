# A sheet falls 10 cm onto a ball, in a vacuum. Only friction brings it to rest.
frames: 600
until: rest
cloths:
  - {grid: {particles: [32, 32]}, translate: [0, 0.6, 0], material: cotton}
colliders:
  - {sphere: {center: [0, 0.25, 0], radius: 0.25}}
  - {plane: {}}
