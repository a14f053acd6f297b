# Reach straight ahead, as for something on a shelf at chest height.
view: front
target: {outward: 0.1, up: -0.05, forward: 0.97}
elbow: {outward: 0.5, up: -1, forward: 0}
shoulder_rise_cm: 4
