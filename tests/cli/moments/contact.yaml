# At frame 100 the sheet is still folding onto itself.
gravity: [0, -0.5, 0]
cloths:
  - grid: {size: [0.2, 0.7], particles: [8, 24]}
    rotate: [86, 0, 3]
    translate: [0, 0.37, 0]
    material: {thickness: 0.006, stretch: 20, shear: 5}
colliders:
  - {plane: {}}
