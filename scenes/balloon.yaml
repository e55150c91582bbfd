# Pressure blows a cube of cloth up into a balloon, which bounces on the floor.
frames: 180
air: {}
camera: {position: [0.9, 0.75, 1.75], target: [0, 0.35, 0]}
cloths:
  - name: balloon
    mesh: cube.obj
    subdivide: 4
    scale: 0.3
    rotate: [20, 30, 10]
    translate: [0, 0.5, 0]
    pressure: 90
    material: {density: 0.1, stretch: 60, shear: 25, damping: 0.0003}
    color: "#e0a030"
    checker: 4
colliders:
  - {name: floor, plane: {}}
