# A mesh falls onto a floor. Give your own with  --set cloths.0.mesh=FILE.
frames: 60
cloths:
  - {mesh: vee.obj, translate: [0, 0.5, 0], self_collision: false}
colliders:
  - {plane: {}}
