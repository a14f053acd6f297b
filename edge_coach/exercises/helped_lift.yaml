# Hold the weak wrist with the other hand, and lift both towards the chin.
view: front
two_handed: true
target: {outward: -0.25, up: 0.0, forward: 0.45}
elbow: {outward: 0.4, up: -1, forward: 0.1}
at_top:
  elbow_deg: {min: 60}  # bent
  outward: {max: 0.45}  # in front of the body
