# A pleated curtain hangs from its top edge in a light wind.
frames: 240
air: {wind: [0.1, 0, 0.5], gusts: 0.4, gust_period: 3}
camera: {position: [1.3, 1.15, 3.9], target: [0, 0.9, 0]}
cloths:
  - name: curtain
    mesh: pleats.obj
    subdivide: 2
    rest_shape: flat # The mesh starts pleated, but the fabric tends to flatten.
    material: {preset: cotton, bend: 2.0e-5}
    color: "#3d6a9e"
    checker: 0
    pins: [{box: [[-1, 1.7, -1], [1, 2, 1]]}]
colliders:
  - {name: rail, capsule: {a: [-0.7, 1.73, 0], b: [0.7, 1.73, 0], radius: 0.015}}
  - {name: floor, plane: {}}
