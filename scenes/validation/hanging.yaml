# A 1 m sheet hangs from its top edge, and lengthens by density g L^2 / (2 stretch).
frames: 36
drag: 70
cloths:
  - grid: {size: [1, 1], particles: [32, 32]}
    rotate: [90, 0, 0]
    material: {density: 0.2, stretch: 100}
    self_collision: false
    pins: [{box: [[-1, 0.4999, -1], [1, 1, 1]]}]
