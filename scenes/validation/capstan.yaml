# A strip lies over a rail of radius 0.05 m, with 0.2 m hanging on one side and 0.55 m on the other.
# With friction 0.3 it slips once the long side passes 0.611 m.
frames: 60
drag: 2
cloths:
  - mesh: wrap.obj
    material: {density: 0.2, stretch: 5000, shear: 500, bend: 0, friction: 0.3, thickness: 0.002}
    self_collision: false
colliders:
  - {capsule: {a: [0, 0, -1], b: [0, 0, 1], radius: 0.049}, friction: 0.3}
