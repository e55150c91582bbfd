# At frame 100 one cloth sleeps, to be woken later, and a coarse one carries the other.
drag: 4
solver: {sleep: true}
cloths:
  - {grid: {size: [0.3, 0.3], particles: [10, 10]}, translate: [0, 0.01, 0]}
  - grid: {size: [0.3, 0.3], particles: [17, 17]}
    translate: [1, 0.5, 0]
    lod: 2
    pins: [{vertices: [0, 16]}]
colliders:
  - {plane: {}}
  - sphere: {center: [-0.4, 0.02, 0], radius: 0.05}
    path: {hermite: {begin: 2, end: 3, x1: [0.4, 0, 0]}}
