# A flag streams from its pole in a gusty wind.
frames: 240
air: {wind: [7, 0, 0.5], gusts: 1.5}
camera: {position: [0.5, 1.55, 2.6], target: [0.45, 1.6, 0]}
cloths:
  - name: flag
    grid: {size: [0.9, 0.6], particles: [73, 49]}
    rotate: [90, 0, 0]
    translate: [0.47, 1.68, 0]
    material: {preset: polyester, density: 0.11, bend: 5.0e-6}
    color: "#c23b32"
    checker: 9
    pins: [{box: [[0, 0, -1], [0.02, 3, 1]]}]
colliders:
  - {name: pole, capsule: {a: [0, 0, 0], b: [0, 2, 0], radius: 0.015}}
  - {name: ground, plane: {}}
