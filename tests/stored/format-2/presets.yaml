frames: 1
table: 9ft
rack: eight
air: {}
cloths:
  - &cloth {grid: {particles: [2, 2]}, translate: [0, 1, 0], self_collision: false}
  - {<<: *cloth, material: {springs: {}}}
  - {<<: *cloth, material: cotton}
  - {<<: *cloth, material: wool}
  - {<<: *cloth, material: polyester}
  - {<<: *cloth, material: denim}
  - {<<: *cloth, material: knit}
  - {<<: *cloth, material: tablecloth}
shots: [{speed: 1}]
