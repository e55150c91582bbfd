# Three balls drop into a sheet that is held along two edges.
frames: 100
drag: 1
camera: {position: [0.95, 1.2, 1.7], target: [0.05, 0.33, 0]}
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
  - {position: [-0.3, 0.57, 0.03], radius: 0.05}
  - {position: [0.25, 0.6, -0.04], radius: 0.05}
  - {position: [0, 0.65, 0], radius: 0.05, spin: [0, 0, 20]}
