# The plan that `edge-coach demo` follows. Each exercise has a clip of its own.
side: right
exercises:
  - {name: cup, sets: 1, repetitions: 8}
  - {name: gather, sets: 1, repetitions: 7, rest_s: 5, target_percent: 70}
