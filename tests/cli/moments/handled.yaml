# By frame 100 a grasp has hold, a spring has broken and a ball lies in the cloth.
drag: 1
cloths:
  - name: sheet
    grid: {size: [0.5, 0.5], particles: [10, 10]}
    material: {springs: {structural: rigid}}
    pins:
      - vertices: [0, 9]
      - {vertices: [90], frequency: 8, damping_ratio: 0.5}
      - {vertices: [99], end: 2.5}
      - {sphere: {center: [9, 0, 0], radius: 0.1}, begin: 0.5}   # misses, and so warns
      - vertices: [94, 95]
        begin: 1
        end: 2.2
        path: {spring: {target: [0, 0.1, 0], frequency: 1, damping_ratio: 0.3}}
balls:
  - {position: [0, 0.1, 0], mass: 0.05, radius: 0.05}
  - {position: [2, 0, 0]}
springs:
  - {a: {ball: 1}, b: {point: [2, 0.5, 0]}, rest_length: 0.5, stiffness: 10, break_force: 3}
colliders:
  - {plane: {point: [0, -1, 0]}}
