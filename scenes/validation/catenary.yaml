# A strip 1 m long, with no bending stiffness, hangs between ends that are 0.8 m apart.
frames: 180
drag: 8
cloths:
  - mesh: vee.obj
    subdivide: 3
    material: {density: 0.2, stretch: 2000, shear: 200, bend: 0}
    self_collision: false
    pins: [{box: [[-1, 0, -1], [1, 1, 1]]}]
