# A caped figure starts to run on the spot, facing a breeze. The preroll settles the cape before
# frame 0. scripts/make_runner.py generates the figure and its animation cache.
frames: 180
preroll: 1.5
air: {wind: [0, 0, -1.3], gusts: 0.4}
camera: {position: [3.8, 1.6, -2.2], target: [0, 0.92, -0.2]}
cloths:
  - name: cape
    grid: {size: [0.4, 0.95], particles: [32, 40]}
    rotate: [90, 0, 0]
    translate: [0, 0.975, -0.12]
    material: wool
    color: "#b3202c"
    checker: 0
    pins:
      - {name: collar, box: [[-1, 1.44, -1], [1, 2, 1]], follow: runner}
colliders:
  - {name: runner, mesh: runner.obj, cache: {file: runner.pc2, fps: 24}}
  - {plane: {point: [0, 0, 0]}}
