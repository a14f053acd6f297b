"""The words that go with each action of the state table."""

from itertools import cycle

from edge_coach.assessment.results import Movement, Repetition
from edge_coach.coaching.activities.session import Session
from edge_coach.terms import View

PRAISE = ("praise_good", "praise_well_done", "praise_that_is_it", "praise_lovely")
NOW_AND_THEN = (True, False, False)  # whether to speak, each time that there is cause
# The reminders to an arm that does not move, by their number.
EASE_AT = 2
HELP_AT = 3
WAY_OUT_AT = 4
GIVE_UP_AT = 5


class Cues:
    def __init__(self, session: Session, *, instructed: bool) -> None:
        dialogue, setup = session.dialogue, session.settings.setup
        self._brief = session.familiar or session.made >= session.settings.repetitions
        self._teaching = dialogue.history.first_visit and setup.view is View.FRONT
        self._dialogue = dialogue
        self._voice = dialogue.voice
        self.instruction = dialogue.phrasebook.about(setup.exercise.name, "how")
        self.stillness = "rest_your_hand" if self._brief else "keep_still"
        self._screen_hidden = setup.view is not View.FRONT
        self._praise = cycle(PRAISE)
        self._praise_due = cycle(NOW_AND_THEN)
        self._miss_due = cycle(NOW_AND_THEN)
        self._different_due = cycle(NOW_AND_THEN)
        self.idle_reminders = 0
        self._mentioned_help = False
        self._urged = False
        self._side = setup.side
        self._instructed = instructed
        self._after_count = session.after_count
        self.counted = dialogue.tally.count

    def direct(self) -> None:
        """Has the instruction given again once the patient has settled."""
        self._instructed &= self._dialogue.non_interactive

    def ask_to_reach(self, has_target: bool) -> None:
        """Gives the instruction, once. The caution comes first, since patients set off at the instruction."""
        if self._instructed:
            return
        self._instructed = True
        if not has_target:
            self._voice.say("comfortable_reach")
        self._voice.say(self.instruction)
        if has_target and not (self._screen_hidden or self._brief):
            self._voice.say("reach_the_ring")

    def target_placed(self) -> None:
        self._voice.drop_waiting()
        self._after_count.append("target_set")
        if self._teaching and not self._dialogue.ring_taught:
            self._after_count.append("into_the_ring")

    def count(self) -> None:
        """Speaks a new count. The screen shows `counted`, so the two change in the same step."""
        if self.counted == self._dialogue.tally.count:
            return
        self.counted = self._dialogue.tally.count
        self._voice.interject(str(self.counted))

    def propose_repetition(self, movement: Movement, has_target: bool) -> None:
        if movement.finished is None:
            self._remind(movement)
            return
        self.idle_reminders = 0
        self._urged = False
        if has_target and not (movement.finished.reached or movement.finished.different_movement):
            self.answer_short_try()

    def answer_short_try(self) -> None:
        if next(self._miss_due):
            self._voice.remark("good_try")

    def name_the_arm(self) -> None:
        self._voice.say(f"with_{self._side}_arm")

    def comment_on(self, repetition: Repetition) -> None:
        """Answers another movement, now and then, and a lift by the other hand, once in a set."""
        if repetition.different_movement:
            if next(self._different_due):
                self._after_count += ["different_movement", self.instruction]
        elif repetition.helped and not (self._mentioned_help or self._dialogue.gentle):
            self._mentioned_help = True
            self._after_count.append("own_strength")

    def encourage(self, has_target: bool) -> None:
        """Urges a slow hand on, once, and otherwise asks for it back."""
        urging = has_target and not (self._dialogue.gentle or self._urged)
        self._urged = True
        self._voice.remark("a_little_further" if urging else "and_back")

    def ask_back(self) -> None:
        self._voice.say("and_back")

    def praise(self) -> None:
        """Praises now and then, or each time if the patient cannot see the target change."""
        due = next(self._praise_due)
        if self._teaching and not self._dialogue.ring_taught:
            self._dialogue.ring_taught = True
            self._voice.drop_waiting()
            self._voice.say("ring_star")
        elif due or self._screen_hidden:
            self._voice.remark(next(self._praise))

    def _remind(self, movement: Movement) -> None:
        """Speaks to an arm that does not move. It may not be able to, so each reminder asks for less."""
        if movement.progress is None:
            self._voice.remark("show_hand")
            return
        self.idle_reminders += not self._dialogue.non_interactive
        if self.idle_reminders == EASE_AT:
            self._voice.say("easier", "small_counts")
        elif self.idle_reminders == HELP_AT and not self._dialogue.gentle:
            self._mentioned_help = True
            self._voice.say("other_hand_may_help")
        elif self.idle_reminders == WAY_OUT_AT:
            self._voice.say("how_to_stop")
        elif self.idle_reminders < GIVE_UP_AT:
            self._voice.remark("stop_if_it_hurts" if self._dialogue.gentle else "when_you_are_ready")
