# A flat sheet falls through still air. Terminal speed: sqrt(2 density g / (air density * drag)).
frames: 60
air: {density: 1.225, drag: 1.17}
cloths:
  - grid: {size: [0.5, 0.5], particles: [9, 9]}
    material: {density: 0.2}
    self_collision: false
