# Lift the arm out to the side, to just below the shoulder.
view: front
target: {outward: 0.94, up: -0.2, forward: 0.2}
elbow: {outward: 0, up: -1, forward: -0.5}
shoulder_rise_cm: 6
