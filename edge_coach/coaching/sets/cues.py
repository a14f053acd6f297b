"""The words that go with each action of the state table."""

from itertools import cycle

from edge_coach.assessment.results import Movement, Repetition
from edge_coach.assessment.setup import Setup
from edge_coach.coaching.dialogue import Dialogue
from edge_coach.coaching.sets.triggers import MAX_REMINDERS
from edge_coach.terms import View

PRAISE = ("praise_good", "praise_well_done", "praise_that_is_it", "praise_lovely")
PRAISE_EVERY = 3


class Cues:
    def __init__(self, dialogue: Dialogue, setup: Setup, *, instructed: bool) -> None:
        self._dialogue = dialogue
        self._voice = dialogue.voice
        self.instruction = dialogue.phrasebook.about(setup.exercise.name, "how")
        self._screen_hidden = setup.view is not View.FRONT
        self._praise = cycle(PRAISE)
        self._reaches = 0
        self._short_tries = 0
        self._idle_reminders = 0
        self._different_tries = 0
        self._mentioned_help = False
        self._side = setup.side
        self._instructed = instructed
        self._after_count: list[str] = []
        self.counted = dialogue.tally.count

    def direct(self) -> None:
        self._voice.drop_waiting()
        if not self._dialogue.non_interactive:
            self._voice.say("keep_still")
            self._instructed = False

    def ask_to_reach(self, has_target: bool) -> None:
        """Gives the instruction, once. The caution comes first, since patients set off at the instruction."""
        if self._instructed:
            return
        self._instructed = True
        if not has_target:
            self._voice.say("comfortable_reach")
        self._voice.say(self.instruction)
        if has_target and not self._screen_hidden:
            self._voice.say("reach_the_ring")

    def target_placed(self, *, in_use: bool) -> None:
        self._voice.drop_waiting()
        self._after_count = ["target_set"] if in_use else []

    def count(self) -> None:
        """Speaks a new count. The screen shows `counted`, so the two change in the same step."""
        if self.counted == self._dialogue.tally.count:
            return
        self.counted = self._dialogue.tally.count
        self._voice.interject(str(self.counted))
        self._voice.say(*self._after_count)
        self._after_count = []

    def propose_repetition(self, movement: Movement, has_target: bool) -> None:
        self._idle_reminders = 0 if movement.finished else self._idle_reminders + 1
        if movement.finished is None:
            self._voice.remark(self._idle_words(movement))
        elif has_target and not (movement.finished.reached or movement.finished.different_movement):
            if self._short_tries % PRAISE_EVERY == 0:
                self._voice.remark("good_try")
            self._short_tries += 1

    def ask_to_sit_up(self) -> None:
        self._voice.say("sit_up_again", "keep_still")

    def name_the_arm(self) -> None:
        self._voice.say(f"with_{self._side}_arm")

    def comment_on(self, repetition: Repetition) -> None:
        """Answers another movement, now and then, and a lift by the other hand, once in a set."""
        if repetition.different_movement:
            if self._different_tries % PRAISE_EVERY == 0:
                self._after_count = ["different_movement", self.instruction]
            self._different_tries += 1
        elif repetition.helped and not (self._mentioned_help or self._dialogue.gentle):
            self._mentioned_help = True
            self._after_count = ["own_strength"]

    def encourage(self, has_target: bool) -> None:
        urging = has_target and not self._dialogue.gentle
        self._voice.remark("a_little_further" if urging else "and_back")

    def praise(self) -> None:
        """Praises now and then, or each time if the patient cannot see the target change."""
        if self._screen_hidden or self._reaches % PRAISE_EVERY == 0:
            self._voice.remark(next(self._praise))
        self._reaches += 1

    def _idle_words(self, movement: Movement) -> str:
        if self._idle_reminders >= MAX_REMINDERS:  # the arm may not be able to, so show the way out
            return "how_to_stop"
        if movement.progress is None:
            return "show_hand"
        return "stop_if_it_hurts" if self._dialogue.gentle else "when_you_are_ready"
