# A cover drapes over the rack, and the break drags it away.
frames: 180
camera: {position: [-0.3, 0.8, 1.3], target: [0.7, 0, 0]}
table: 9ft
cloths:
  - name: cover
    grid: {size: [0.42, 0.46], particles: [36, 39]}
    translate: [0.79, 0.075, 0]
    material: {density: 0.2, stretch: 100, shear: 10, bend: 5.0e-6, friction: 0.6}
rack: {game: eight, noise: 0.0001}
shots:
  - {name: break, at: 0.7, speed: 4}
