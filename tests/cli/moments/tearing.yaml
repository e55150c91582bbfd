# At frame 100 the rip is on its way across the sheet.
cloths:
  - grid: {size: [0.4, 0.4], particles: [12, 12]}
    material: {stretch: 40, shear: 10, tear: 0.15}
    pins:
      - box: [[-0.2, -1, -1], [-0.2, 1, 1]]
      - box: [[0.2, -1, -1], [0.2, 1, 1]]
        path: {turn: {axis: [0, 1, 0], angle: 50, begin: 0, end: 4}}
