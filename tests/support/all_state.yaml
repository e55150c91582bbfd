# Small, with a use for every buffer of state.
solver: {sleep: true}
cloths:
  - name: torn
    grid: {size: [0.2, 0.2], particles: [5, 5]}
    translate: [0, 0.02, 0]
    material: {stretch: 30, shear: 5, tear: 0.3}
  - name: sewn
    grid: {size: [0.2, 0.2], particles: [5, 5]}
    translate: [0.5, 0.02, 0]
    material: {stretch: 30, shear: 5}
seams:
  - {a: {cloth: sewn, vertices: [0, 1]}, b: {cloth: sewn, vertices: [20, 21]}}
balls: [{position: [0, 0.06, 0]}, {position: [2, 1, 0]}]
springs: [{a: {ball: 1}, b: {point: [2, 1.5, 0]}, stiffness: 10}]
colliders:
  - {plane: {}}
  - {mesh: ../../scenes/cube.obj, scale: 0.1, translate: [0, -0.045, 0], deformable: true}
grippers: [{position: [0.5, 0.02, 0], rotate: [0, 0, 90], max_opening: 0.004}]
