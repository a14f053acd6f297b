# The picture for each phrase, in every language: one or two names from Material Symbols.
# After adding a new name, run scripts/cut-icons.
welcome: sunny
rest_day: weekend
done_today: trophy
press_to_start: check_circle
first_today: sunny
welcome_back: sunny
no_patient: event_seat
only_trying: group
just_trying: group
nothing_saved: group
use_right_arm: accessibility arrow_forward
use_left_arm: arrow_back accessibility
todays_plan: checklist
let_us_begin: play_arrow
dose_grown: trending_up
are_you_patient: person

green_means: check_circle
press_red: cancel
red_means: cancel
carer_seat: event_seat chair_alt
carer_gap: chair_alt
into_the_ring: target
ring_star: star

feel_as_usual: sentiment_satisfied
same_strength: accessibility_new
same_face: face
same_speech: record_voice_over
feel_different: sentiment_dissatisfied
still_exercise: accessibility_new
call_if_worried: call
comfortable: sentiment_calm
red_if_it_hurts: cancel
comfortable_now: sentiment_calm
shoulder_hurt: bolt
arm_hurt: bolt
hand_hurt: bolt
elsewhere_hurt: bolt
pain_mild: bolt
pain_in_shoulder: bolt
pain_in_arm: bolt
pain_in_hand: bolt
have_mild_pain: sentiment_neutral
have_strong_pain: sentiment_stressed
is_that_right: undo
change_answer: undo
go_gently: spa
gentle_today: spa
stop_if_it_hurts: front_hand
enough_energy: battery_charging_full
energy_left: battery_charging_full
feel_tired: battery_low
shorter_visit: clock_loader_40
full_visit: checklist
call_emergency: call emergency
do_not_wait: emergency
dial_on_mobile: call
call_therapist: call
no_more_today: front_hand
exercise_on_hold: front_hand
call_for_new_plan: call
leave_me_on: power

exercise_name: accessibility_new
exercise_how: accessibility_new
cup_name: local_cafe
cup_how: local_cafe
switch_name: lightbulb
switch_how: lightbulb
cane_name: elderly
cane_how: elderly
forward_reach_name: back_hand
forward_reach_how: back_hand
side_raise_name: accessibility_new
side_raise_how: accessibility_new
opposite_shoulder_name: person
opposite_shoulder_how: person undo
table_slide_name: table_restaurant
table_slide_how: table_restaurant
table_push_name: table_bar
table_push_how: table_bar
helped_lift_name: handshake
helped_lift_how: handshake arrow_upward
helped_reach_name: handshake
helped_reach_how: handshake
right_arm: accessibility arrow_forward
left_arm: arrow_back accessibility
left_arm_helped: handshake
right_arm_helped: handshake
left_arm_on_table: table_restaurant
right_arm_on_table: table_restaurant
gather_name: nutrition
gather_how: nutrition
sweep_name: eco
sweep_how: swap_horiz
follow_name: conversion_path
follow_how: conversion_path
watch_first: visibility
and_back: undo

company_seen: group
this_person: frame_person
sit_front: event_seat
sit_side_right: event_seat rotate_left
sit_side_left: event_seat rotate_right
sit_oblique_right: event_seat rotate_left
sit_oblique_left: event_seat rotate_right
nobody_seen: pause
move_into_box: frame_person
move_left: arrow_back event_seat
move_right: event_seat arrow_forward
move_back: event_seat arrow_downward
move_closer: event_seat arrow_upward
show_hand: front_hand
keep_still: airline_seat_recline_normal
rest_your_hand: airline_seat_recline_normal
sit_up_again: airline_seat_recline_normal arrow_upward
comfortable_reach: sentiment_calm
target_set: target

reach_the_ring: target
a_little_further: target
when_you_are_ready: replay
how_to_stop: close
with_right_arm: accessibility arrow_forward
with_left_arm: arrow_back accessibility
different_movement: favorite accessibility_new
own_strength: back_hand
good_try: favorite
praise_good: thumb_up
praise_well_done: star
praise_that_is_it: thumb_up
praise_lovely: star
trunk_forward: arrow_back airline_seat_recline_normal
trunk_rotation: person 360
shoulder_elevation: person arrow_downward
other: person arrow_upward
trunk_forward_again: arrow_back airline_seat_recline_normal
trunk_rotation_again: person 360
shoulder_elevation_again: person arrow_downward
other_again: person arrow_upward
much_better: thumb_up
easier: spa target
small_counts: favorite
other_hand_may_help: handshake
trying_counts: favorite

all_reached: target
all_steady: airline_seat_recline_normal
most_reached: target
set_done: flag
rest_now: weekend

paused_comfortable: pause
carry_on: play_arrow
change_something: tune
skip_exercise: skip_next
watch_again: visibility
new_target: target
other_person: group

check_up_again: replay

reach_test_name: straighten
reach_test_how: front_hand
reach_test_unseen: visibility_off
reach_test_done: straighten
balance_offer: man
balance_support: man chair_alt
balance_support_how: chair_alt
balance_helper: group
balance_helper_press: check_circle
balance_never_alone: chair_alt group
balance_switch_on: power_settings_new
balance_pair: bluetooth
balance_no_board: bluetooth_disabled
balance_keep_off: do_not_step
balance_step_on: barefoot
balance_how: man
balance_listen: record_voice_over
balance_start: group check_circle
balance_stand_still: man
balance_eyes_closed: visibility_off
balance_eyes_closed_end: visibility
balance_head_turns: person 360
balance_head_turns_end: person
balance_counting: record_voice_over
balance_counting_end: man
balance_no_change: man
balance_no_change_end: man
balance_keep_going: thumb_up
balance_finished: flag
balance_cut_short: front_hand visibility
balance_board_lost: bluetooth_disabled
balance_step_off: event_seat

face_offer: face
face_sit_close: face frame_person
face_how: face
face_relax: sentiment_calm
face_raising: arrow_upward
face_frowning: arrow_downward
face_closing: visibility_off
face_smiling: sentiment_satisfied
face_baring: dentistry
face_pursing: lips
face_blowing: air
face_closing_baring: visibility_off dentistry
face_raising_pursing: arrow_upward lips
face_release: sentiment_calm
face_open_eyes: visibility
face_no_face: frame_person
face_several_faces: person
face_upside_down: rotate_right
face_too_far: zoom_in
face_cut_off: frame_person
face_turned: target
face_too_dark: lightbulb
face_uneven_light: lightbulb
face_face_lost: face
face_no_movement: replay
face_again: replay
face_finished: flag
face_cannot_measure: videocam_off
face_no_verdict: priority_high
face_new_signs: call emergency
face_then_call: call

one_more_round: replay
best_day: trophy
further_than_before: trending_up
all_done: trophy
good_effort: favorite
goodbye: home

buttons_dead: call
model_missing: visibility_off
camera_missing: videocam_off
camera_stalled: videocam_off
tv_off: tv
disk_full: sd_card_alert
disk_read_only: sd_card_alert
too_hot: thermostat
under_voltage: power
dark_room: lightbulb
speaker_missing: volume_off
database_damaged: sd_card_alert
repairing_records: sd_card_alert power
plan_refused: assignment_late
coral_lost: speed
clock_unset: event_busy

stick_copying: usb
stick_leave_in: usb
stick_copied: usb check_circle
stick_take_out: usb
stick_held: power
stick_full: usb priority_high
stick_read_only: usb lock
stick_failed: usb priority_high
stick_pulled: usb_off
stick_again: usb
stick_no_patient: usb person
enrolled: person check_circle
results_restored: check_circle
results_missing: assignment_late
keys_replaced: key
setup_refused: assignment_late
file_left: delete
plan_taken: checklist check_circle
its_number: checklist
plan_kept: assignment_late
plan_not_newer: assignment_late
file_changed: assignment_late
file_mistake: assignment_late
too_many_files: assignment_late
receipt_taken: receipt_long
receipt_whole: check_circle
receipt_partial: assignment_late
receipt_refused: assignment_late
update_installing: usb
update_done: check_circle
update_refused: usb priority_high
update_undone: undo
update_nothing_lost: check_circle
settings_kept: sd_card_alert

# Labels
yes_same: sentiment_satisfied
no_different: sentiment_dissatisfied
yes_comfortable: sentiment_calm
no_hurts: sentiment_stressed bolt
yes_a_little: sentiment_neutral
no_a_lot: sentiment_stressed bolt
yes_energy: battery_charging_full
no_tired: battery_low
trying: group
asleep: bedtime
