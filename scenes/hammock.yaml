# Three balls drop into a sheet that is held along two edges.
frames: 240
drag: 1
cloths:
  - name: hammock
    grid: {size: [1, 0.7], particles: [81, 57]}
    translate: [0, 0.5, 0]
    material: {springs: {structural: 150, shear: 15, bend: 1}}
    pins:
      - box: [[-0.5, 0, -1], [-0.5, 1, 1]]
      - box: [[0.5, 0, -1], [0.5, 1, 1]]
colliders:
  - {name: floor, plane: {}, restitution: 0.5}
balls:
  - {position: [-0.25, 0.7, 0.05], radius: 0.05}
  - {position: [0.2, 0.9, -0.05], radius: 0.05}
  - {position: [0.05, 1.1, 0.1], radius: 0.05, spin: [0, 0, 20]}
