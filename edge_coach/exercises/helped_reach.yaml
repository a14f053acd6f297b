# Hold the weak wrist with the other hand, and reach ahead with both, to below the shoulder.
view: front
two_handed: true
target: {outward: -0.3, up: -0.15, forward: 0.8}
elbow: {outward: 0.5, up: -1, forward: 0}
at_top:
  elbow_deg: {max: 100}  # straightening
  outward: {max: 0.45}  # in front of the body
