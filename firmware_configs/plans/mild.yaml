# For an arm that reaches most of the way, and needs height, control and stamina.
exercises:
  - {name: gather, sets: 2, repetitions: 15, max_sets: 4, max_repetitions: 30, rest_s: 10}
  - {name: switch, sets: 1, repetitions: 15, max_sets: 3, max_repetitions: 30, rest_s: 10}
  - {name: sweep, sets: 2, repetitions: 15, max_sets: 3, max_repetitions: 30, rest_s: 10}
  - {name: side_raise, sets: 1, repetitions: 12, max_sets: 2, max_repetitions: 30, rest_s: 10}
  - {name: follow, sets: 1, repetitions: 8, max_sets: 2, max_repetitions: 15, rest_s: 10}
extra_rounds: 2
reach_test: yes
