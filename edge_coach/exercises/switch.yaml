# Reach up and switch a light on.
view: front
target: {outward: 0.25, up: 0.35, forward: 0.7}
elbow: {outward: 0.6, up: -1, forward: 0}
at_top:
  elbow_deg: {max: 112}  # the hand goes away from the body
  outward: {min: -0.15, max: 0.7}
