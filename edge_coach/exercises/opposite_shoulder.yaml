# Bring the hand across to the other shoulder.
view: front
target: {outward: -0.45, up: -0.05, forward: 0.27}
elbow: {outward: 0.2, up: -0.8, forward: 1}
at_top:
  elbow_deg: {min: 60}  # bent
  outward: {max: -0.05}  # across the body
