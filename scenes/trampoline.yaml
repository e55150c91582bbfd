# A ball bounces on a mat, which hangs on springs from fixed points round a frame.
frames: 210
drag: 2
camera: {position: [1.75, 2.35, 3.1], target: [0, 0.42, 0]}
cloths:
  - name: mat
    grid: {size: [1.2, 1.2], particles: [25, 25]}
    translate: [0, 0.5, 0]
    material: {density: 0.6, stretch: 4000, shear: 400, bend: 1.0e-4}
    color: "#27303c"
    checker: 12
balls:
  - {position: [0, 1.2, 0], radius: 0.13, mass: 3, spin: [0, 1, 0], color: "#e8542a"}
springs:
  - {a: {point: [-0.6, 0.5, -0.84]}, b: {cloth: mat, vertex: 0}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.4, 0.5, -0.84]}, b: {cloth: mat, vertex: 4}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.2, 0.5, -0.84]}, b: {cloth: mat, vertex: 8}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0, 0.5, -0.84]}, b: {cloth: mat, vertex: 12}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.2, 0.5, -0.84]}, b: {cloth: mat, vertex: 16}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.4, 0.5, -0.84]}, b: {cloth: mat, vertex: 20}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.6, 0.5, -0.84]}, b: {cloth: mat, vertex: 24}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.6, 0.5, 0.84]}, b: {cloth: mat, vertex: 600}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.4, 0.5, 0.84]}, b: {cloth: mat, vertex: 604}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.2, 0.5, 0.84]}, b: {cloth: mat, vertex: 608}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0, 0.5, 0.84]}, b: {cloth: mat, vertex: 612}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.2, 0.5, 0.84]}, b: {cloth: mat, vertex: 616}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.4, 0.5, 0.84]}, b: {cloth: mat, vertex: 620}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.6, 0.5, 0.84]}, b: {cloth: mat, vertex: 624}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.84, 0.5, -0.6]}, b: {cloth: mat, vertex: 0}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.84, 0.5, -0.4]}, b: {cloth: mat, vertex: 100}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.84, 0.5, -0.2]}, b: {cloth: mat, vertex: 200}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.84, 0.5, 0]}, b: {cloth: mat, vertex: 300}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.84, 0.5, 0.2]}, b: {cloth: mat, vertex: 400}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.84, 0.5, 0.4]}, b: {cloth: mat, vertex: 500}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [-0.84, 0.5, 0.6]}, b: {cloth: mat, vertex: 600}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.84, 0.5, -0.6]}, b: {cloth: mat, vertex: 24}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.84, 0.5, -0.4]}, b: {cloth: mat, vertex: 124}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.84, 0.5, -0.2]}, b: {cloth: mat, vertex: 224}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.84, 0.5, 0]}, b: {cloth: mat, vertex: 324}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.84, 0.5, 0.2]}, b: {cloth: mat, vertex: 424}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.84, 0.5, 0.4]}, b: {cloth: mat, vertex: 524}, rest_length: 0.2, stiffness: 500}
  - {a: {point: [0.84, 0.5, 0.6]}, b: {cloth: mat, vertex: 624}, rest_length: 0.2, stiffness: 500}
colliders:
  - {capsule: {a: [-0.86, 0.5, -0.86], b: [0.86, 0.5, -0.86], radius: 0.025}, color: "#2f6fc0"}
  - {capsule: {a: [0.86, 0.5, -0.86], b: [0.86, 0.5, 0.86], radius: 0.025}, color: "#2f6fc0"}
  - {capsule: {a: [0.86, 0.5, 0.86], b: [-0.86, 0.5, 0.86], radius: 0.025}, color: "#2f6fc0"}
  - {capsule: {a: [-0.86, 0.5, 0.86], b: [-0.86, 0.5, -0.86], radius: 0.025}, color: "#2f6fc0"}
  - {capsule: {a: [-0.86, 0, -0.86], b: [-0.86, 0.5, -0.86], radius: 0.025}, color: "#2f6fc0"}
  - {capsule: {a: [0.86, 0, -0.86], b: [0.86, 0.5, -0.86], radius: 0.025}, color: "#2f6fc0"}
  - {capsule: {a: [0.86, 0, 0.86], b: [0.86, 0.5, 0.86], radius: 0.025}, color: "#2f6fc0"}
  - {capsule: {a: [-0.86, 0, 0.86], b: [-0.86, 0.5, 0.86], radius: 0.025}, color: "#2f6fc0"}
  - {name: floor, plane: {}}
