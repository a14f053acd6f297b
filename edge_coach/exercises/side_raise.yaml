# Lift the arm out to the side, to just below the shoulder.
view: front
target: {outward: 0.94, up: -0.2, forward: 0.2}
elbow: {outward: 0, up: -1, forward: -0.5}
at_top:
  elbow_deg: {max: 100}  # straightening
  outward: {min: 0.4}  # out to the side
