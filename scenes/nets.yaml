# Three balls are potted into one net, which sags under them, and two into others.
frames: 240
camera: {position: [2.1, 0.35, 1.9], target: [0.55, -0.08, 0.35]}
table: {preset: 7ft, pockets: nets}
balls:
  - {name: one, number: 1, position: [0.8406, 0, 0.3453]}
  - {name: two, number: 2, position: [0.6906, 0, 0.1953]}
  - {name: three, number: 3, position: [0.5406, 0, 0.0453]}
  - {name: four, number: 4, position: [0, 0, 0.1]}
  - {name: five, number: 5, position: [0.6906, 0, -0.1953]}
shots:
  - {ball: one, at: 0.1, speed: 0.8, aim: -45, offset: [0, 0.4]}
  - {ball: four, at: 0.4, speed: 1, aim: -90, offset: [0, 0.4]}
  - {ball: two, at: 0.8, speed: 1.2, aim: -45, offset: [0, 0.4]}
  - {ball: five, at: 1.2, speed: 1.5, aim: 45, offset: [0, 0.4]}
  - {ball: three, at: 1.6, speed: 2, aim: -45, offset: [0, 0.4]}
