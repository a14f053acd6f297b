# Reach up and switch a light on.
view: front
target: {outward: 0.25, up: 0.35, forward: 0.7}
elbow: {outward: 0.6, up: -1, forward: 0}
shoulder_rise_cm: 6
