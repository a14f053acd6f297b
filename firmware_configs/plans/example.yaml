# A plan with every kind of setting. Only `exercises` is needed.
patient: AB-1234          # a code, never a name
revision: 1
side: left                # the arm to exercise
days: Mon, Tue, Wed, Fri, Sat
goal: Hold my own cup of tea
message: Little and often. See you on Friday.

exercises:
  - name: cup
    sets: 2
    repetitions: 10
    max_sets: 3           # the dose grows towards these; left out, it stays as it is
    max_repetitions: 15
    max_target_percent: 90
    rest_s: 45
  - name: forward_reach
    sets: 2
    repetitions: 8
    target_percent: 70    # of the full movement; left out, it follows the patient
    thresholds:
      forward_deg: 14     # for this exercise only
  - name: side_raise
    sets: 1
    repetitions: 6
extra_rounds: 1           # a day; each is one more set of every exercise
visitors: no              # yes lets family try the coach

thresholds:               # how far from rest is a compensation; a blank is the default
  forward_deg:
  rotation_deg:
  hike_cm:                # the shoulder's rise beyond what the arm's height explains
  elevation_cm:           # its whole rise; give this only in place of hike_cm
  tilt_deg:
  backward_deg:

feedback:
  schedule: fading        # or always, or never
  success_percent: 80
  days_per_step: 3
  rarest: 3

phones:
  emergency: 999
  therapist: 020 7946 0123

shoulder_width_cm: 36
visual_side: right        # the side of the screen that the patient sees best
neglected_side: left      # the games put more targets there
volume_percent: 80
pace: slow
language: en

reach_test:                # about a minute; it follows recovery, and fits the games to the arm
  enabled: no
  every_days: 7

face:                      # the patient sits within a metre of the camera
  enabled: no
  every_days: 7
  short: no                # yes asks for brows, eyes and smile, in place of all nine

balance:                   # needs a Wii Balance Board, and a helper in the room
  enabled: no
  every_days: 7
  condition: eyes closed   # or head turns, counting, no change
  show_sway: yes
