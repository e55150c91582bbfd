# A cloth settles on a table, and a towel over a rail beside it.
frames: 180
drag: 1
camera: {position: [1.75, 1.5, 2.45], target: [0.35, 0.42, 0]}
cloths:
  - name: tablecloth
    grid: {size: [1.3, 1.1], particles: [131, 111]}
    rotate: [0, 20, 0]
    translate: [0, 0.8, 0]
    material: {thickness: 0.008, springs: {structural: 200, shear: 5, bend: 2}}
  - name: towel
    grid: {size: [0.8, 0.4], particles: [81, 41]}
    translate: [1.15, 0.8, 0]
    material: {density: 0.4, friction: 0.8}
colliders:
  - {name: top, box: {center: [0, 0.68, 0], size: [0.8, 0.04, 0.6]}}
  - {name: leg, capsule: {a: [0, 0, 0], b: [0, 0.63, 0], radius: 0.05}}
  - {name: rail, capsule: {a: [1.15, 0.7, -0.35], b: [1.15, 0.7, 0.35], radius: 0.025}}
  - {name: floor, plane: {}}
