# Reach for things all around, and bring each one back.
activity: gather
any_direction: true
view: front
target: {outward: 0, up: 0.25, forward: 0.7}
elbow: {outward: 0.6, up: -1, forward: 0}
