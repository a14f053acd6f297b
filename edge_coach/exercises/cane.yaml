# Move a cane forward and back.
view: side
target: {outward: 0.1, up: -0.35, forward: 0.9}
elbow: {outward: 0.3, up: -1, forward: -0.2}
at_top:
  elbow_deg: {max: 95}  # straightening
  outward: {max: 0.55}
  up: {max: 0.1}  # low
