# A sheet is dropped edge first, and folds up on the floor.
frames: 150
drag: 2
camera: {position: [0.9, 0.55, 1.1], target: [0, 0.15, 0]}
cloths:
  - grid: {size: [1, 1], particles: [64, 64]}
    rotate: [88, 0, 3]
    translate: [0, 0.55, 0]
    material: {thickness: 0.004}
colliders:
  - {name: floor, plane: {}}
