# By frame 30 a cloth has torn, a seam is closing, a spring has broken and balls roll.
version: 1
seed: 7
preroll: 0.05
drag: 3
solver: {sleep: true}
table: 7ft
cloths:
  - name: torn
    grid: {size: [0.2, 0.2], particles: [5, 5]}
    translate: [0, 0.5, 0]
    material: {stretch: 20, shear: 5, tear: 0.2}
    pins:
      - vertices: [0, 5, 10, 15, 20]
      - vertices: [4, 9, 14, 19, 24]
        path: {hermite: {end: 1, x1: [0.3, 0, 0]}}
  - name: carried
    grid: {size: [0.1, 0.1], particles: [3, 3]}
    translate: [0.5, 0.52, 0]
    material: {springs: {structural: rigid}}
    pins: [{vertices: [0, 2], follow: flap}]
  - name: sewn
    grid: {size: [0.1, 0.1], particles: [3, 3]}
    translate: [0.5, 0.52, 0.2]
    material: {stretch: 20, shear: 5}
  - {name: lying, grid: {size: [0.1, 0.1], particles: [3, 3]}, translate: [-0.7, 0.001, 0.3]}
seams:
  - {a: {cloth: carried, from: 6, to: 8}, b: {cloth: sewn, from: 0, to: 2}}
colliders:
  - {name: flap, mesh: flap.obj, cache: {file: flap.npy, fps: 1}}
balls:
  - {position: [-0.3, 0, -0.2]}
  - {position: [0, 0, -0.19]}
  - {position: [-0.5, 1.5, -0.4]}
springs:
  - {a: {ball: 2}, b: {point: [-0.5, 2, -0.4]}, stiffness: 10, break_force: 2}
shots:
  - {at: 0.1, speed: 1, offset: [0.2, 0.1]}
