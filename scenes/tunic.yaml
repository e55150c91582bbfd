# Two flat panels are sewn at the shoulders and down the sides of a tailor's dummy.
frames: 150
drag: 2
camera: {position: [1.3, 1.4, 2.2], target: [0, 1, 0]}
cloths:
  - &panel
    name: front
    grid: {size: [0.56, 0.8], particles: [29, 41]}
    rotate: [90, 0, 0]
    translate: [0, 1.16, 0.17]
    material: {preset: cotton, friction: 0.6, thickness: 0.008}
    color: "#b5372f"
    checker: 0
  - {<<: *panel, name: back, translate: [0, 1.16, -0.17], color: "#d9a441"}
seams:
  - {name: left_shoulder, a: {cloth: front, from: 0, to: 9}, b: {cloth: back, from: 0, to: 9}}
  - {name: right_shoulder, a: {cloth: front, from: 19, to: 28}, b: {cloth: back, from: 19, to: 28}}
  - name: left_side
    a: {cloth: front, from: 348, to: 1160, step: 29}
    b: {cloth: back, from: 348, to: 1160, step: 29}
  - name: right_side
    a: {cloth: front, from: 376, to: 1188, step: 29}
    b: {cloth: back, from: 376, to: 1188, step: 29}
colliders:
  - capsule: {a: [-0.23, 1.34, 0], b: [0.23, 1.34, 0], radius: 0.06}
  - capsule: {a: [0, 1.4, 0], b: [0, 1.5, 0], radius: 0.04}
  - capsule: {a: [-0.045, 1.26, 0], b: [-0.05, 0.9, 0], radius: 0.11}
  - capsule: {a: [0.045, 1.26, 0], b: [0.05, 0.9, 0], radius: 0.11}
  - capsule: {a: [0, 0.9, 0], b: [0, 0, 0], radius: 0.02}
  - plane: {}
