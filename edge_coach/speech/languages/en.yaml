# One idea a phrase, everyday words, no contractions. *Stars* mark the key words on screen.
# After a change, run scripts/render-speech.
voice: en_US-ljspeech-medium

phrases:
  # Welcome
  welcome: Hello. It is good to *see you*.
  rest_day: Hello. Today is a *rest day*.
  done_today: Hello. You have *finished* for today.
  press_to_start: Press the *green tick* to start.
  first_today: Is this your *first* exercise today?
  welcome_back: Welcome back.
  no_patient: I am *not set up* for a patient.
  only_trying: You can just try it. Nothing will be saved.
  just_trying: Do you want to *just try* it?
  nothing_saved: Nothing will be saved.
  use_right_arm: Will you use your *right* arm?
  use_left_arm: Will you use your *left* arm?
  todays_plan: Here is your *plan* for today.
  let_us_begin: Let us *begin*.
  dose_grown: Today there is a *little more*.
  are_you_patient: Are you the *patient*?

  # The first day
  green_means: Green means *yes*, or go on.
  press_red: Now press the *red cross*.
  red_means: Red means *no*, or stop.
  carer_seat: A helper can sit *to one side*.
  carer_gap: Leave room for a chair between you.
  into_the_ring: Now move your hand *into* the ring.
  ring_star: The *star* shows that you got there.

  # How the patient is. A yes always means that all is well.
  feel_as_usual: Do you feel the *same as usual*?
  same_strength: Is your *strength* the same as usual?
  same_face: Does your *face* look the same as usual?
  same_speech: Is your *speech* the same as usual?
  feel_different: You feel *different* today.
  still_exercise: Do you still want to *exercise*?
  call_if_worried: If you are worried, call a doctor.
  comfortable: Are you *comfortable*?
  red_if_it_hurts: If anything hurts, press the red cross.
  comfortable_now: Are you *comfortable* now?
  shoulder_hurt: Last time, your shoulder hurt.
  arm_hurt: Last time, your arm hurt.
  hand_hurt: Last time, your hand hurt.
  elsewhere_hurt: Last time, you had some pain.
  pain_mild: Is it only a *little* pain?
  pain_in_shoulder: Is the pain in your *shoulder*?
  pain_in_arm: Is the pain in your *arm*?
  pain_in_hand: Is the pain in your *hand*?
  have_mild_pain: You have a *little* pain.
  have_strong_pain: You have *a lot* of pain.
  is_that_right: Is that right?
  change_answer: Do you want to *change* an answer?
  go_gently: Do you want to exercise *gently*?
  gentle_today: We will do *less* today, and go gently.
  stop_if_it_hurts: "*Stop* if it hurts."
  enough_energy: Do you have enough *energy*?
  energy_left: Do you still have some *energy*?
  feel_tired: You feel *tired*.
  shorter_visit: Shall we do *less* today?
  full_visit: Shall we do the *whole plan*?
  call_emergency: Call *emergency services* now.
  do_not_wait: This could be a stroke. Do not wait.
  dial_on_mobile: This could be a stroke. On a *mobile*, dial
  call_therapist: Please call your *therapist*.
  no_more_today: No more exercise today.
  exercise_on_hold: Your exercise is *on hold*.
  call_for_new_plan: Call your therapist about the pain.
  leave_me_on: Please leave me on until tomorrow.

  # Exercises. One without words of its own uses the first two.
  exercise_name: Next exercise.
  exercise_how: Move your *arm* as shown.
  cup_name: Cup to mouth.
  cup_how: Lift your hand to your *mouth*.
  switch_name: Light switch.
  switch_how: Reach *up* to the switch.
  cane_name: Move the cane.
  cane_how: Push the cane *forward*.
  forward_reach_name: Reach forward.
  forward_reach_how: Reach straight *ahead*.
  side_raise_name: Side lift.
  side_raise_how: Lift your arm to the *side*.
  opposite_shoulder_name: Hand to shoulder.
  opposite_shoulder_how: Touch your *other shoulder*.
  table_slide_name: Table slide.
  table_slide_how: Slide your hand to the *side*.
  table_push_name: Table push.
  table_push_how: Slide your hand *forward*.
  helped_lift_name: Lift with help.
  helped_lift_how: Lift *both* hands to your chin.
  helped_reach_name: Reach with help.
  helped_reach_how: Reach ahead with *both* hands.
  right_arm: Use your *right* arm.
  left_arm: Use your *left* arm.
  left_arm_helped: Hold your *left* arm with your other hand.
  right_arm_helped: Hold your *right* arm with your other hand.
  left_arm_on_table: Rest your *left* hand on a table.
  right_arm_on_table: Rest your *right* hand on a table.
  gather_name: Harvest.
  gather_how: "*Pick* the fruit. Bring it back."
  sweep_name: Sweep the leaves.
  sweep_how: "*Sweep* sideways to the ring, and back."
  follow_name: Slow journey.
  follow_how: "*Follow* it slowly. Stay while it rests."
  watch_first: First, just *watch*.
  and_back: Now bring your hand *back*.

  # Getting into place
  company_seen: I can see *more than one* person.
  this_person: Will *this person* exercise?
  sit_front: Sit *facing* the screen.
  sit_side_right: Sit *sideways*, right arm to the screen.
  sit_side_left: Sit *sideways*, left arm to the screen.
  sit_oblique_right: Turn your chair a little to the *left*.
  sit_oblique_left: Turn your chair a little to the *right*.
  nobody_seen: I cannot see you. I will *wait*.
  move_into_box: Please sit in front of the *camera*.
  move_left: Move a little to your *left*.
  move_right: Move a little to your *right*.
  move_back: Move your chair *back*.
  move_closer: Move your chair *closer*.
  show_hand: I cannot see your *hand*.
  keep_still: Sit tall. Rest your hand. *Keep still*.
  rest_your_hand: "*Rest* your hand."
  sit_up_again: Please *sit up*, as you did before.
  comfortable_reach: Go only as far as is *comfortable*.
  target_set: That is your *target*.

  # In a set
  reach_the_ring: Aim for the *ring*.
  a_little_further: A little *further*, if you can.
  when_you_are_ready: Try *again* when you are ready.
  how_to_stop: To *stop*, press the red cross.
  with_right_arm: This one is for your *right* arm.
  with_left_arm: This one is for your *left* arm.
  different_movement: Good effort. Now try *this movement*.
  own_strength: If you can, try with *one arm* only.
  good_try: Good try.
  praise_good: Very good.
  praise_well_done: Well done.
  praise_that_is_it: Nicely done.
  praise_lovely: That is lovely.
  trunk_forward: Keep your *back* on the chair.
  trunk_rotation: Keep your *chest* still.
  shoulder_elevation: Keep your *shoulder* down.
  other: Sit up *straight*.
  trunk_forward_again: Feel the *chair* behind you.
  trunk_rotation_again: Let only your *arm* move.
  shoulder_elevation_again: Let your shoulder *relax*.
  other_again: Keep your *head* over your hips.
  much_better: That is *much better*.
  easier: Let us make it *easier*.
  small_counts: Even a *small* movement counts.
  other_hand_may_help: Your *other hand* can help.
  trying_counts: "*Trying* is good work too. Let us move on."

  # After a set. The coach says one that is true.
  all_reached: You reached *every* target.
  all_steady: You kept your body *steady*.
  most_reached: You reached *most* of the targets.
  set_done: You have *finished* the set.
  rest_now: Now *rest* your arm.

  # Paused
  paused_comfortable: We have stopped. Are you *comfortable*?
  carry_on: Shall we *carry on*?
  change_something: Shall we *change* something?
  skip_exercise: Shall we *skip* this exercise?
  watch_again: Do you want to *watch* it again?
  new_target: Shall we *measure* you again?
  other_person: Shall I watch *someone else*?

  # Check-ups
  check_up_again: Shall we *try* the check *again*?

  # The reach test
  reach_test_name: Let us measure your *reach*.
  reach_test_how: Reach along the *dots*, and come back.
  reach_test_unseen: I could not *see* your hand well.
  reach_test_done: Thank you. This is *your reach* today.

  # Balance
  balance_offer: Shall we check your *balance* today?
  balance_support: Is a firm *support* within reach?
  balance_support_how: Such as a heavy chair.
  balance_helper: "*Helper*, will you stay beside them?"
  balance_helper_press: Only the helper may press the tick.
  balance_never_alone: This check needs *support* and a *helper*.
  balance_switch_on: Press the *power button* on the board.
  balance_pair: Press the *red button* under the battery cover.
  balance_no_board: I cannot find the *board*.
  balance_keep_off: Turn its button away from the screen. Keep the board *empty*.
  balance_step_on: Hold the support. *Step on* with care.
  balance_how: Stand still. Hold the support if you need.
  balance_listen: I will *tell you* what to do.
  balance_start: "*Helper*, press the tick to start."
  balance_stand_still: Look ahead. *Stand still*.
  balance_eyes_closed: Now *close* your eyes.
  balance_eyes_closed_end: Now *open* your eyes.
  balance_head_turns: Now *turn* your head slowly, side to side.
  balance_head_turns_end: Now keep your head *still*.
  balance_counting: Now *count* backwards from 100.
  balance_counting_end: Now *stop* counting.
  balance_no_change: Keep *standing still*.
  balance_no_change_end: Stay *just like that*.
  balance_keep_going: "*Keep going*. I will tell you when."
  balance_finished: That is *all*. Well done.
  balance_cut_short: We have *stopped*. Keep your eyes *open*.
  balance_board_lost: I have lost the *board*.
  balance_step_off: Hold the support. *Step off* and sit down.

  # Face
  face_offer: Shall we check how your *face* moves?
  face_sit_close: Sit *close* to the camera.
  face_how: Copy each face that I show.
  face_relax: Look at me. *Relax* your face.
  face_raising: "*Raise* your eyebrows. Hold it."
  face_frowning: "*Frown*. Hold it."
  face_closing: "*Close* your eyes tightly. Hold it."
  face_smiling: Give a big *smile*. Hold it.
  face_baring: Show your *teeth*. Hold it.
  face_pursing: "*Purse* your lips. Hold it."
  face_blowing: Blow out your *cheeks*. Hold it.
  face_closing_baring: "*Close* your eyes and show your *teeth*."
  face_raising_pursing: "*Raise* your eyebrows and *purse* your lips."
  face_release: And *relax*.
  face_open_eyes: "*Open* your eyes, and relax."
  face_no_face: I cannot see your *face*. Come closer.
  face_several_faces: Only *one face* in the picture, please.
  face_upside_down: The camera is *upside down*.
  face_too_far: Come *closer* to the camera.
  face_cut_off: Bring your *whole face* into the picture.
  face_turned: Look *straight* at the camera.
  face_too_dark: Please turn on a *light*.
  face_uneven_light: Turn *towards the light*.
  face_face_lost: Keep your head *still*, and hands down.
  face_no_movement: I did not *catch* that one.
  face_again: Let us try it *once more*.
  face_finished: The check is *over*. Thank you.
  face_cannot_measure: I *cannot do* this check now.
  face_no_verdict: This check cannot rule out a stroke.
  face_new_signs: New *droop*, *weak arm* or *slurred speech*?
  face_then_call: Then call *emergency services* at once.

  # Goodbye
  one_more_round: Would you like *one more* round?
  best_day: That is your *best day* so far.
  further_than_before: You can reach *further* than before.
  all_done: You did it all. *Well done*!
  good_effort: "*Good effort* today."
  goodbye: Goodbye. *Rest well*.

  # Notices
  buttons_dead: My *buttons* do not work. Call your therapist.
  model_missing: I *cannot watch* you today. Call your therapist.
  camera_missing: I cannot find the *camera*. Is it plugged in?
  camera_stalled: The *camera* has stopped. Unplug it and plug it in.
  tv_off: Turn on the *television*. Then press its source button.
  disk_full: I am *not saving* results. Storage is full. Tell your therapist.
  disk_read_only: I am *not saving* results. Tell your therapist.
  too_hot: I am too *hot*. Please uncover my box.
  under_voltage: My *power* is low. Check my plug.
  dark_room: It is dark. Please turn on a *light*.
  speaker_missing: There is no *sound*. Check the speaker.
  database_damaged: Some old *results* were damaged. Tell your therapist.
  repairing_records: I am *repairing* my records. Please leave me on.
  plan_refused: The new *plan* has a mistake. We will use the old one.
  coral_lost: I am a little *slower* today. You can carry on.
  clock_unset: I do not know the *date*. You can carry on.

  # Sticks, and the files on them
  stick_copying: I am *copying* to the stick.
  stick_leave_in: Please leave it in.
  stick_copied: The *results* are on the stick.
  stick_take_out: You can take the stick out now.
  stick_held: Switch me off before you take it out.
  stick_full: The stick is *full*.
  stick_read_only: The stick is *locked*.
  stick_failed: I could *not copy* to the stick.
  stick_pulled: The stick came out *too soon*.
  stick_again: Nothing is lost. Please put it back in.
  stick_no_patient: I have *no patient* yet. Nothing was copied.
  enrolled: I am *set up* for this patient.
  results_restored: The earlier results are back.
  results_missing: Some *earlier results* may be missing.
  keys_replaced: I have *new keys*. The results are kept.
  setup_refused: I cannot use the *set-up file*.
  file_left: Please *delete* the set-up file.
  plan_taken: I have a *new plan*.
  its_number: It is plan number
  plan_kept: I am keeping the *old plan*.
  plan_not_newer: The plan in the file is not newer.
  file_changed: The file is damaged, or was changed.
  file_mistake: The file has a mistake.
  too_many_files: I found two different plans.
  receipt_taken: I have the *receipt*.
  receipt_whole: The clinic has every result.
  receipt_partial: The clinic does not have every result yet.
  receipt_refused: I cannot use the *receipt*.
  update_installing: I am taking an *update*.
  update_done: The *update* is done.
  update_refused: I cannot use the *update*.
  update_undone: The *update* did not work.
  update_nothing_lost: I am as before. Nothing is lost.
  settings_kept: My *settings file* has a mistake.

# Shown, never spoken.
labels:
  "yes": "Yes"
  "no": "No"
  start: Start
  not_now: Not now
  next: Next
  back: Back
  yes_same: "Yes"
  no_different: No, different
  yes_comfortable: "Yes"
  no_hurts: No, it hurts
  yes_a_little: Yes, a little
  no_a_lot: No, a lot
  yes_energy: "Yes"
  no_tired: No, tired
  mistake: My mistake
  ready: Ready
  repeat: Repeat
  stop: Stop
  new_board: New board
  ok: OK
  finish: Finish
  trying: Just trying
  asleep: Press a button to wake me
  count_of: of {total}
  set_of: Set {number} of {total}
  movements: movements today
  movement: movement today
  minutes: minutes of practice
  minute: minute of practice
  in_all: "*{movements}* movements in all"
  most_in_a_day: "Best day: *{movements}*"
  furthest_reach: "Furthest reach: *{percent}%*"
  my_goal: My goal
  from_therapist: From your therapist
  sets_of: "{sets} sets of {repetitions}"
  times: "{repetitions} times"
  go_key: Enter
  stop_key: Esc
  weekdays: Mon Tue Wed Thu Fri Sat Sun
