# For an arm that can lift itself part of the way.
exercises:
  - {name: gather, sets: 2, repetitions: 12, max_sets: 4, max_repetitions: 30, rest_s: 10}
  - {name: cup, sets: 1, repetitions: 10, max_sets: 2, max_repetitions: 30, rest_s: 10}
  - {name: sweep, sets: 2, repetitions: 10, max_sets: 3, max_repetitions: 30, rest_s: 10}
  - {name: side_raise, sets: 1, repetitions: 10, max_sets: 2, max_repetitions: 25, rest_s: 10}
  - {name: follow, sets: 1, repetitions: 5, max_repetitions: 12, rest_s: 10}
extra_rounds: 1
reach_test: yes
