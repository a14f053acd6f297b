# Slide the hand forward on a table, which takes the arm's weight. A cloth under it helps.
view: side
on_table: true
target: {outward: 0.02, up: -0.5, forward: 0.86}
elbow: {outward: 0.4, up: -1, forward: -0.2}
at_top:
  up: {max: -0.1}  # low
