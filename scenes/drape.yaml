# A square of cotton falls over a ball and onto the floor.
frames: 120
air: {}
camera: {position: [1.1, 0.75, 1.95], target: [0, 0.04, 0]}
cloths:
  - name: sheet
    grid: {size: [1, 1], particles: [256, 256]}
    translate: [0, 0.35, 0]
    material: cotton
colliders:
  - {name: ball, sphere: {center: [0, 0, 0], radius: 0.25}}
  - {name: floor, plane: {point: [0, -0.25, 0]}}
