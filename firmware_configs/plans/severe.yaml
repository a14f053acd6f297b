# For an arm that barely moves: lifts with the other hand's help, slides on a table, and a magnified game.
exercises:
  - {name: helped_lift, sets: 3, repetitions: 14, max_repetitions: 24, rest_s: 20}
  - {name: table_slide, sets: 2, repetitions: 8, max_repetitions: 15, rest_s: 20}
  - {name: helped_reach, sets: 3, repetitions: 14, max_repetitions: 24, rest_s: 20}
  - {name: gather, sets: 3, repetitions: 12, max_repetitions: 20, rest_s: 20}
extra_rounds: 1
reach_test: yes
