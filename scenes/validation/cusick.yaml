# Cusick's drape test: a 30 cm cloth disc is held between two 18 cm discs.
frames: 900
until: rest
drag: 8
cloths:
  - mesh: disc.obj
    material: cotton
    self_collision: false
    pins: [{sphere: {center: [0, 0, 0], radius: 0.0901}}]
