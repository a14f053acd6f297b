# Follow something slowly out, stay with it while it rests, and follow it back.
activity: follow
any_direction: true
view: front
target: {outward: 0, up: 0.25, forward: 0.7}
elbow: {outward: 0.6, up: -1, forward: 0}
