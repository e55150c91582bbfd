# A soft sheet swings down from one edge, and its edges may stretch by 1% and no more.
frames: 120
cloths:
  - grid: {size: [1, 1], particles: [128, 128]}
    material: {density: 0.2, stretch: 20, shear: 5, max_stretch: 0.01}
    self_collision: false
    pins: [{box: [[-1, -1, -1], [1, 1, -0.5]]}]
