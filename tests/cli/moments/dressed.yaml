# A cache, pins that follow it, gusts, a preroll, and a seam that is half shut at frame 100.
preroll: 0.2
air: {wind: [0, 0, -1], gusts: 0.4}
cloths:
  - &half
    name: left
    grid: {size: [0.15, 0.6], particles: [4, 10]}
    rotate: [90, 0, 0]
    translate: [-0.1, 1.15, -0.14]
    material: {stretch: 30, shear: 5}
    pins: [{box: [[-1, 1.44, -1], [1, 2, 1]], follow: runner}]
  - {<<: *half, name: right, translate: [0.1, 1.15, -0.14]}
seams:
  - a: {cloth: left, from: 15, to: 39, step: 4}
    b: {cloth: right, from: 12, to: 36, step: 4}
    begin: 1
    end: 2.5
colliders:
  - name: runner
    mesh: ../../../scenes/runner.obj
    cache: {file: ../../../scenes/runner.pc2, fps: 24}
