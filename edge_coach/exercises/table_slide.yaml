# Slide the hand out to the side on a table, which takes the arm's weight. A cloth under it helps.
view: front
on_table: true
target: {outward: 0.6, up: -0.5, forward: 0.56}
elbow: {outward: 0.2, up: -1, forward: -0.5}
at_top:
  up: {max: -0.1}  # low
