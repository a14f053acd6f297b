# Bring a cup to the mouth. The drink is mimed, since swallowing may be unsafe.
view: front
target: {outward: -0.18, up: 0.14, forward: 0.42}
elbow: {outward: 0.2, up: -1, forward: 0.2}
picks_up: true
at_top:
  elbow_deg: {min: 70}  # bent
  outward: {max: 0.45}  # in front of the body
