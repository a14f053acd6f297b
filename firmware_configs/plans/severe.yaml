# For an arm that barely moves: lifts with the other hand's help, and slides on a table.
exercises:
  - {name: helped_lift, sets: 2, repetitions: 14, max_sets: 3, max_repetitions: 20, rest_s: 20}
  - {name: table_slide, sets: 2, repetitions: 10, max_sets: 2, max_repetitions: 20, rest_s: 20}
  - {name: helped_reach, sets: 2, repetitions: 14, max_sets: 3, max_repetitions: 20, rest_s: 20}
  - {name: sweep, sets: 1, repetitions: 12, max_sets: 2, max_repetitions: 15, rest_s: 20}
extra_rounds: 1
reach_test: yes
