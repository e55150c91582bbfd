# A strip is clamped with 0.1 m free. Here density * g * L^3 / bend = 10.
frames: 60
drag: 25
solver: {max_substeps: 10000}
cloths:
  - grid: {size: [0.10625, 0.025], particles: [35, 9]}
    translate: [0.046875, 0, 0]
    material: {density: 0.2, stretch: 200, shear: 100, bend: 1.962e-4}
    self_collision: false
    pins: [{box: [[-1, -1, -1], [0, 1, 1]]}]
