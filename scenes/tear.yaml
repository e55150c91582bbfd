# A ball is shot through a sheet in a frame.
frames: 90
air: {}
camera: {position: [1.7, 1.05, 1.75], target: [0, 0.6, 0.1]}
cloths:
  - name: sheet
    grid: {size: [1, 1], particles: [61, 61]}
    rotate: [90, 0, 0]
    translate: [0, 0.65, 0]
    material: {preset: cotton, tear: 0.12}
    pins:
      - box: [[-0.5, 0, -1], [-0.5, 2, 1]]
      - box: [[0.5, 0, -1], [0.5, 2, 1]]
      - box: [[-1, 1.15, -1], [1, 1.15, 1]]
      - box: [[-1, 0.15, -1], [1, 0.15, 1]]
colliders:
  - {name: floor, plane: {}, restitution: 0.4}
balls:
  - {position: [0.03, 0.7, -0.4], velocity: [0, 0.5, 4], radius: 0.1, mass: 1.5}
