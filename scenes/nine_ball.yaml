# The end of a game of nine-ball. Each shot waits until the balls stop.
frames: 900
table: 9ft
balls:
  - {name: cue, position: [0.55, 0, -0.05]}
  - {number: 6, position: [0.92, 0, 0.3]}
  - {number: 7, position: [-0.75, 0, -0.48]}
  - {number: 8, position: [1.04, 0, -0.52]}
  - {number: 9, position: [-0.67, 0, 0.175]}
shots:
  # The 6 goes in, and draw brings the cue ball back across the table.
  - {name: draw, speed: 2.5, aim: -43.2, offset: [0, -0.45]}
  # The 7 goes in, with left side to turn the cue ball off the head cushion.
  - {name: side, speed: 1.8, aim: 178.6, offset: [-0.35, 0.2]}
  # That leaves the 9 in the way, so the cue ball jumps it to pot the 8.
  - {name: jump, speed: 3, aim: 22.1, elevation: 45}
