# A towel is wrung through two full turns, one at each end.
frames: 130
drag: 2
gravity: [0, 0, 0]
camera: {position: [0, 0.45, 1.3], target: [0, 0, 0]}
cloths:
  - grid: {size: [1, 0.5], particles: [64, 32]}
    material: {thickness: 0.004}
    pins:
      - box: [[-1, -1, -1], [-0.499, 1, 1]]
        path: {turn: {axis: [1, 0, 0], angle: 360, end: 2}}
      - box: [[0.499, -1, -1], [1, 1, 1]]
        path: {turn: {axis: [1, 0, 0], angle: -360, end: 2}}
