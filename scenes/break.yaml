# An eight-ball break, with a player's random errors. For another break, use --set seed=1
frames: 600
table: 9ft
balls:
  - {name: cue, position: [-0.64, 0, 0.15]}
rack: {game: eight, noise: 0.0001}
shots:
  - name: break
    speed: 8
    aim: 6.7
    offset: [0, 0.05]
    noise: {speed: 0.075, aim: 0.125, elevation: 0.1, offset: 0.0175}
