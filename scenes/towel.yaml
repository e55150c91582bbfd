# A towel on a table is grasped by two corners, folded over and let go.
frames: 180
drag: 2
camera: {position: [0.25, 1.35, 1.45], target: [0, 0.75, 0]}
cloths:
  - name: towel
    grid: {size: [0.7, 0.4], particles: [43, 25]}
    translate: [0, 0.725, 0]
    material:
      {density: 0.35, stretch: 150, shear: 40, bend: 5.0e-4, friction: 0.9, thickness: 0.006}
    color: "#9cc0d0"
    checker: 0
    pins:
      - sphere: {center: [-0.35, 0.723, -0.2], radius: 0.03}
        begin: 0.3
        end: 2.5
        path: &fold
          hermite:
            {begin: 0.3, end: 2.4, dx0: [0.2, 0.9, 0], x1: [0.66, 0.06, 0], dx1: [0.4, -0.8, 0]}
          turn: {axis: [0, 0, -1], angle: 180, begin: 0.3, end: 2.4}
      - sphere: {center: [-0.35, 0.723, 0.2], radius: 0.03}
        begin: 0.3
        end: 2.5
        path: *fold
colliders:
  - {name: top, box: {center: [0, 0.7, 0], size: [1, 0.04, 0.65]}, friction: 0.9, color: "#7a5236"}
  - {capsule: {a: [-0.43, 0, -0.26], b: [-0.43, 0.68, -0.26], radius: 0.022}, color: "#7a5236"}
  - {capsule: {a: [0.43, 0, -0.26], b: [0.43, 0.68, -0.26], radius: 0.022}, color: "#7a5236"}
  - {capsule: {a: [-0.43, 0, 0.26], b: [-0.43, 0.68, 0.26], radius: 0.022}, color: "#7a5236"}
  - {capsule: {a: [0.43, 0, 0.26], b: [0.43, 0.68, 0.26], radius: 0.022}, color: "#7a5236"}
  - {name: floor, plane: {}}
