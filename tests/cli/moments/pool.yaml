# At frame 100 the rack is flying apart, and a second shot is still to come.
table: 7ft
rack: {game: nine, noise: 0.0001}
shots:
  - {at: 1.4, speed: 6, offset: [0.1, 0.3], noise: {aim: 0.2}}
  - {at: 2.8, speed: 2, aim: 100}
