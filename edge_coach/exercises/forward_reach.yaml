# Reach straight ahead, as for something on a shelf at chest height.
view: front
target: {outward: 0.1, up: -0.05, forward: 0.97}
elbow: {outward: 0.5, up: -1, forward: 0}
at_top:
  elbow_deg: {max: 95}  # straightening
  outward: {min: -0.3, max: 0.55}  # ahead
