# A ball with heavy backspin skids onto a loose cloth, drags it into folds, and rolls over them.
frames: 90
camera: {position: [-0.45, 0.55, 0.95], target: [0.05, 0, 0]}
table: 7ft
cloths:
  - name: towel
    grid: {size: [0.5, 0.3], particles: [33, 21]}
    translate: [0, 0.001, 0]
    material: {density: 0.4, stretch: 200, shear: 20, bend: 5.0e-5, friction: 0.5}
balls:
  - {name: cue, position: [-0.35, 0, 0.03], friction: 1}
shots:
  - {at: 0.1, speed: 1.5, offset: [0.15, -0.45]}
