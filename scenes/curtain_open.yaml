# A pair of curtains is drawn open. Each ring is a pin with its own path along the rail.
frames: 210
drag: 2
camera: {position: [1.3, 1.25, 4.3], target: [0, 0.9, 0]}
cloths:
  - name: left
    mesh: pleats.obj
    subdivide: 2
    translate: [-0.61, 0, 0.04]
    rest_shape: flat
    material: {preset: wool, bend: 2.0e-5}
    color: "#a8323a"
    checker: 0
    pins:
      - {vertices: [0]}
      - {vertices: [2], path: {hermite: {begin: 0.3, end: 2.5, x1: [-0.11, 0, 0]}}}
      - {vertices: [4], path: {hermite: {begin: 0.3, end: 2.5, x1: [-0.22, 0, 0]}}}
      - {vertices: [6], path: {hermite: {begin: 0.3, end: 2.5, x1: [-0.33, 0, 0]}}}
      - {vertices: [8], path: {hermite: {begin: 0.3, end: 2.5, x1: [-0.44, 0, 0]}}}
      - {vertices: [10], path: {hermite: {begin: 0.3, end: 2.5, x1: [-0.55, 0, 0]}}}
      - {vertices: [12], path: {hermite: {begin: 0.3, end: 2.5, x1: [-0.66, 0, 0]}}}
      - {vertices: [14], path: {hermite: {begin: 0.3, end: 2.5, x1: [-0.77, 0, 0]}}}
  - name: right
    mesh: pleats.obj
    subdivide: 2
    translate: [0.61, 0, 0.04]
    rest_shape: flat
    material: {preset: wool, bend: 2.0e-5}
    color: "#a8323a"
    checker: 0
    pins:
      - {vertices: [14]}
      - {vertices: [12], path: {hermite: {begin: 0.3, end: 2.5, x1: [0.11, 0, 0]}}}
      - {vertices: [10], path: {hermite: {begin: 0.3, end: 2.5, x1: [0.22, 0, 0]}}}
      - {vertices: [8], path: {hermite: {begin: 0.3, end: 2.5, x1: [0.33, 0, 0]}}}
      - {vertices: [6], path: {hermite: {begin: 0.3, end: 2.5, x1: [0.44, 0, 0]}}}
      - {vertices: [4], path: {hermite: {begin: 0.3, end: 2.5, x1: [0.55, 0, 0]}}}
      - {vertices: [2], path: {hermite: {begin: 0.3, end: 2.5, x1: [0.66, 0, 0]}}}
      - {vertices: [0], path: {hermite: {begin: 0.3, end: 2.5, x1: [0.77, 0, 0]}}}
colliders:
  - {name: rail, capsule: {a: [-1.3, 1.72, 0], b: [1.3, 1.72, 0], radius: 0.015}, color: "#b08d4a"}
  - {name: pedestal, box: {center: [0, 0.35, -0.5], size: [0.3, 0.7, 0.3]}, color: "#f0ece4"}
  - {name: globe, sphere: {center: [0, 0.88, -0.5], radius: 0.18}, color: "#e0a526"}
  - {name: floor, plane: {}}
