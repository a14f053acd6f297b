"""The engine of the three games. A game is a set whose target is somewhere new for each movement."""

from dataclasses import replace

import numpy as np

from edge_coach.assessment.rest import Rest
from edge_coach.assessment.results import Assessment, Movement, Repetition
from edge_coach.assessment.workspace import TEST_BEARINGS_DEG, Spot, Workspace
from edge_coach.coaching.activities.activity import Assignment, Choice
from edge_coach.coaching.activities.session import Session, SetCounter
from edge_coach.coaching.challenge import MIN_REACH, won
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import Reason
from edge_coach.coaching.games.moves import MOVES, Move
from edge_coach.coaching.games.reach_test import LANDSCAPE_DAY
from edge_coach.coaching.games.view import Field, GameView
from edge_coach.coaching.history import History
from edge_coach.coaching.progress import reach_tests
from edge_coach.coaching.scenes import Mirror
from edge_coach.coaching.sets.calibration import Calibration
from edge_coach.coaching.sets.corrections import TRUNK
from edge_coach.coaching.sets.cues import Cues
from edge_coach.coaching.sets.exercise_set import ExerciseSet, ReachSession
from edge_coach.coaching.sets.states import Trigger
from edge_coach.coaching.voice import LAST_CHIME_S
from edge_coach.exercises import game_names
from edge_coach.plan.model import Plan
from edge_coach.terms import Pattern

UNTESTED_REACH = 0.3  # near enough for most arms; the challenge soon finds the rest
TESTED_SHARE = 0.85  # of the tested reach, which is a best effort
SHAPE_LIMITS = (0.5, 1.2)  # of the mean, so that one odd direction of the test does not mislead
MAX_MAGNIFICATION = 6.0
HOME_SHARE = 0.6  # of the way to a target; a hand that has not been nearer home has brought nothing back
STRANDED_REACH = 0.25
STRANDED_S = 6.0
WHY_SHOWN_S = 2.0  # after a movement that did not win

TUNE = (0, 1, 2, 4, 3, 2, 3, 5, 4, 3, 1, 2)  # each win plays the next of these notes
HOME_STEPS = 2  # a win sounds so much higher than its touch
MISS_NOTE = -2  # low and soft: the effort still counts
SPOKEN_EVERY = 10


def games_ahead(plan: Plan, history: History) -> list[tuple[str, int]]:
    """Lists the games that a visit may show, each with the day that chooses its landscape."""
    games = [(each.name, history.earlier.days) for each in plan.exercises if each.name in game_names()]
    return [("reach_test", LANDSCAPE_DAY), *games] if "reach_test" in plan.check_ups else games


class GameSession(ReachSession):
    """A game as one of the plan's exercises. It carries its wins across pauses."""

    demonstrated = False  # it is learnt by playing
    pause_choices: tuple[Choice, ...] = (Choice.NEW_TARGET, Choice.SKIP)

    def __init__(self, dialogue: Dialogue, assignment: Assignment) -> None:
        super().__init__(dialogue, assignment)
        self._tested = next(reversed(reach_tests(dialogue)), None)
        self.move = MOVES[self.settings.setup.exercise.activity]
        self.day = dialogue.history.earlier.days
        self.wins = [False] * self.made  # of those before a crash, only the number is known

    def starting_reach(self) -> float:
        return max(TESTED_SHARE * self._tested.reach, MIN_REACH) if self._tested else UNTESTED_REACH

    def perform(self, choice: Choice | None) -> Stage[Reason | None]:
        reason = yield from super().perform(choice)
        self.pause_choices = tuple(each for each in self.pause_choices if each is not Choice.WATCH_AGAIN)
        return reason

    def run_set(self, counter: SetCounter) -> Stage[None]:
        if self.challenge is None:  # the patient has asked to be measured again
            self.place_target(self.starting_reach())
        return GameSet(self, counter).run()

    def next_target(self) -> Spot:
        """Spreads the targets over the patient's own reach, and more of them to a neglected side."""
        assert self.challenge
        neglected, side = self.dialogue.plan.neglected_side, self.settings.setup.side
        favoured = 0 if neglected is None else 1 if neglected is side else -1
        bearing_deg = self.move.bearing_deg(self.day + self.made, favoured)
        return Spot(bearing_deg, min(self.challenge.reach * self._shape(bearing_deg), 1.0))

    def note_after(self, movements: int) -> int:
        """Gives the note that the tune has come to, after so many of this session's movements."""
        return TUNE[(self.day + sum(self.wins[:movements])) % len(TUNE)]

    def _shape(self, bearing_deg: float) -> float:
        """Gives the tested reach on a bearing, as a multiple of that in all directions."""
        if self._tested is None or not self._tested.reach:
            return 1.0
        tested = self._tested
        shares = [tested.shares.get(name, tested.reach) / tested.reach for name in TEST_BEARINGS_DEG]
        return float(np.interp(bearing_deg, [*TEST_BEARINGS_DEG.values()], np.clip(shares, *SHAPE_LIMITS)))


class GameCues(Cues):
    """Chimes in place of most counting and praise, which would wear thin over hundreds of movements."""

    def __init__(self, session: Session, *, instructed: bool) -> None:
        super().__init__(session, instructed=instructed)
        assert isinstance(session, GameSession)
        self._game = session
        self._first_movement = session.made - session.made % session.settings.repetitions  # of this set

    def ask_to_reach(self, has_target: bool) -> None:
        if not (self._instructed or self._game.made):
            self._voice.say(self.instruction)
        self._instructed = True

    def count(self) -> None:
        game, count = self._game, self._dialogue.tally.count
        if count == self.counted:
            return
        self.counted = count
        movement = self._first_movement + count - 1
        if count % SPOKEN_EVERY == 0 and count < game.settings.repetitions:
            self._voice.interject(str(count))
        else:
            self._voice.chime(game.note_after(movement) + HOME_STEPS if game.wins[movement] else MISS_NOTE)

    def answer_short_try(self) -> None:
        """Says nothing, since only the game knows whether a try won."""

    def explain_miss(self, phrase: str) -> None:
        """Now and then speaks the reason that the screen gives for every miss."""
        if next(self._miss_due):
            self._after_count.append(phrase)

    def praise(self) -> None:
        self._voice.chime(self._game.note_after(self._game.made))


class GameSet(ExerciseSet):
    """One set of a game. Every movement counts, and one that gets its target without compensating wins."""

    _session: GameSession
    _cues: GameCues

    def __init__(self, session: GameSession, counter: SetCounter) -> None:
        super().__init__(session, counter, GameCues)
        self._first_movement = session.made - counter.made
        self._rest: Rest | None = None
        self._workspace: Workspace | None = None
        self._move: Move | None = None
        self._magnification = 1.0
        self._spoiled_by: Pattern | None = None
        self._why_lost: str | None = None  # the phrase for the last movement, if it did not win
        self._ended_s = 0.0
        self._was_under_way = False
        self._been_home = False
        self._settled_s = 0.0
        self._time_s = 0.0

    def _aim(self, calibration: Calibration) -> None:
        super()._aim(calibration)
        self._offer_target()

    def _offer_target(self) -> None:
        session, frame = self._session, self._dialogue.now.frame
        self._spoiled_by = None
        self._been_home = False
        self._move = None
        if self._workspace and self._calibration and frame and not self._counter.complete:
            target = self._workspace.within_bounds(session.next_target(), frame.image.shape[1::-1])
            self._calibration.assessor.aim_at(target.reach)
            self._move = session.move(self._workspace, target)
            self._magnify(session.move.SHOWN_REACH / (session.target_reach or 1))

    def _magnify(self, wanted: float) -> None:
        """Changes the magnification only when it is far out, so that a growing reach still shows."""
        wanted = min(max(wanted, 1.0), MAX_MAGNIFICATION)
        if self._counter.made == 0 or not 2 / 3 < wanted / self._magnification < 3 / 2:
            self._magnification = wanted

    def _movement_triggers(self, assessment: Assessment) -> set[Trigger]:
        movement = assessment.movement
        forgotten = self._was_under_way and not (movement.under_way or movement.finished)
        self._was_under_way = movement.under_way
        if assessment.rest and (forgotten or assessment.rest is not self._rest):
            self._rest = assessment.rest
            self._workspace = Workspace(self._setup, assessment.rest)
            self._offer_target()
        if self._move and movement.hand_px and self._seat.counting and not self._spoiled_by:
            self._been_home |= self._move.progress(movement.hand_px).real < HOME_SHARE
            playing = movement.beyond_doubt and self._been_home
            self._move.update(movement.hand_px, assessment.time_s - self._time_s, playing=playing)
        self._time_s = assessment.time_s
        reached = movement.under_way and self._has_got(movement.reached)
        triggers = super()._movement_triggers(
            replace(assessment, movement=replace(movement, reached=reached))
        )
        if movement.under_way:  # shown as soon as it lasts, whether or not this is one to speak of
            faults = (*self._session.corrector.evidence.lasting, self._spoiled_by)
            shown = (each for each in (*TRUNK, Pattern.SHOULDER_ELEVATION) if each in faults)
            self._spoiled_by = self._fault or next(shown, None)
        self._watch_resting_place(movement)
        return triggers

    def _watch_resting_place(self, movement: Movement) -> None:
        """Measures the rest posture again if the hand has come to rest somewhere else."""
        resting_px = None if movement.under_way or not self._seat.counting else movement.hand_px
        if not (resting_px and self._workspace and self._workspace.spot(resting_px).reach > STRANDED_REACH):
            self._settled_s = self._time_s
        elif self._time_s - self._settled_s > STRANDED_S and not self._dialogue.non_interactive:
            self._seat.measure_rest_again()

    def _has_got(self, came_near: bool) -> bool:
        """Whether the hand got its target. A compensation stops the game, so then coming near will do."""
        return bool(self._move and self._move.got) or (self._spoiled_by is not None and came_near)

    def _record(self, repetition: Repetition, calibration: Calibration) -> None:
        faults = tuple(each for each in Pattern if each in (*repetition.compensations, self._spoiled_by))
        repetition = replace(repetition, reached=self._has_got(repetition.reached), compensations=faults)
        self._session.wins.append(won(repetition))
        self._explain(repetition)
        super()._record(repetition, calibration)

    def _explain(self, repetition: Repetition) -> None:
        """Notes why a movement did not win, for the caption."""
        self._ended_s = self._time_s
        self._why_lost = self._spoiled_by or next(iter(repetition.compensations), None)
        if self._why_lost or won(repetition):
            return
        if self._dialogue.gentle:  # nobody in pain is urged on
            self._why_lost = "good_try"
        elif repetition.helped:
            self._why_lost = "own_strength"
        elif self._move:
            self._why_lost = self._move.why_missed(repetition.reach or 0)
            self._cues.explain_miss(self._why_lost)

    def _finish(self) -> Stage[None]:
        """Lets the last chime ring."""
        yield from super()._finish()
        end_s = self._dialogue.now.time_s + LAST_CHIME_S
        while self._dialogue.now.time_s < end_s and not self._dialogue.stopped:
            yield self._scene()

    def _instruction(self) -> str:
        if self._seat.advice or self._fault or self._counter.complete:
            return super()._instruction()
        lately = self._why_lost if self._time_s - self._ended_s < WHY_SHOWN_S else None
        return self._spoiled_by or lately or super()._instruction()

    def _mirror(self) -> Mirror:
        mirror, field = super()._mirror(), None
        if self._workspace and mirror.rest:
            piece, home_px = self._move.piece if self._move else None, self._workspace.place_px(Spot(0, 0))
            field = Field(
                self._counter.made, piece, home_px, self._magnification, self._spoiled_by is not None
            )
        wins = tuple(self._session.wins[self._first_movement :][: self._cues.counted])
        game = GameView(self._session.day, self._dialogue.now.time_s, wins, field)
        return replace(mirror, targets=(), fault=self._spoiled_by, game=game)
