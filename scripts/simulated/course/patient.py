"""A patient who knows only their own body, and what the coach shows and says."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from math import exp

import numpy as np
from studio.geometry import ease
from studio.reaches import full_reach
from studio.stance import Arm, Stance

from edge_coach.coaching.games.view import Drift, Fan, Field, Flight, Fruit
from edge_coach.coaching.scenes import Countdown, Demonstration, Mirror, Scene, Step
from edge_coach.coaching.sets.states import State
from edge_coach.coaching.signals import Button
from edge_coach.exercises import Exercise, load_exercise, prescribable_names
from simulated.course.body import Body

# One movement takes 3 s: a look at the target, out, a moment there, and back.
LOOK_S = 0.4
OUT_S = 1.2
THERE_S = 0.2
BACK_S = 1.2
SLOWLY_S = 1.6  # out or back, when following something or being measured
MAX_STAY_S = 3.0
ANSWER_S = 0.8  # after the coach has finished speaking

AIM_ERROR = 0.04  # of the way
LIMIT_SPREAD = 0.07  # from one movement to the next
NEAR_LIMIT = 0.06  # the band about the limit in which compensating goes from rare to usual
ALWAYS_COMPENSATES = 0.03
MOST_COMPENSATES = 0.7  # beyond the limit; in the rest, the hand falls short
JOINS_AT = 0.3  # of the way, the trunk joins in
JOINS_AT_LIMIT = 0.8  # when they are asked how far they can go without it
PUSHES_IN_TEST = 0.3
# The trunk's part in a compensated reach, and how often each is chosen.
COMPENSATIONS = {"forward_deg": (19.0, 0.45), "tilt_deg": (14.0, 0.35), "rotation_deg": (22.0, 0.2)}
SHOULDER_RISE_CM = 1.5  # of a healthy shoulder, at the end of a full reach
HELPED_REACH = 0.7  # with the other hand lifting
TIRING = 0.01  # the share of reach that one movement costs
RECOVERY_S = 45.0

PAIN_QUESTIONS = {"comfortable", "comfortable_now", "paused_comfortable"}

Acting = Generator[Stance, None, None]


@dataclass(frozen=True)
class Condition:
    """How a patient is on one day."""

    reach: float  # without compensating, while fresh, as a share of a healthy arm's
    stamina: float = np.inf  # the movements after which they say that they are tired
    tired: bool = False  # on sitting down
    pain: str = "none"  # or mild, or strong
    pain_after: int = 0  # movements


class Patient:
    """Lives through one visit. Call `perceive` with each step, and then `act` for the next frame."""

    def __init__(
        self, body: Body, condition: Condition, durations_s: Mapping[str, float], rng: np.random.Generator
    ) -> None:
        self.body = body
        self.movements = 0  # in sets and games
        self.first_movement_s: float | None = None
        self._facing = body
        self._exercise: Exercise | None = None
        self._resting = Stance()
        self._condition = condition
        self._durations_s = durations_s
        self._rng = rng
        self._scene: Scene | None = None
        self._time_s = 0.0
        self._ready_s = 0.0  # to answer
        self._fatigue = 0.0
        self._acting = self._practise()

    def perceive(self, step: Step, time_s: float) -> None:
        self._fatigue *= exp((self._time_s - time_s) / RECOVERY_S)
        self._time_s = time_s
        if step.speak:
            self._ready_s = time_s + self._durations_s[step.speak] + ANSWER_S
        elif self._scene is None or self._scene.title != step.scene.title:
            self._ready_s = max(self._ready_s, time_s + ANSWER_S)
        self._scene = step.scene
        if self._mirror and self._mirror.score.exercise in prescribable_names():
            self._sit_for(load_exercise(self._mirror.score.exercise))

    def act(self) -> tuple[Stance, list[Button]]:
        return next(self._acting), self._presses()

    @property
    def _mirror(self) -> Mirror | None:
        return self._scene.body if self._scene and isinstance(self._scene.body, Mirror) else None

    @property
    def _field(self) -> Field | None:
        return self._mirror.game.field if self._mirror and self._mirror.game else None

    def _sit_for(self, exercise: Exercise) -> None:
        if exercise is not self._exercise:
            self._exercise = exercise
            self.body = (self._facing.at_table() if exercise.on_table else self._facing).seen_from(
                exercise.view
            )
            self._resting = Stance(helping=float(exercise.two_handed))

    def _presses(self) -> list[Button]:
        scene = self._scene
        if scene is None or self._time_s < self._ready_s or isinstance(scene.body, Countdown | Demonstration):
            return []
        if not scene.go or (self._mirror and not self._mirror.choosing):
            return []
        self._ready_s = self._time_s + ANSWER_S
        return [Button.GO if self._agrees(scene.title) else Button.STOP]

    def _agrees(self, question: str) -> bool:
        condition = self._condition
        if question in PAIN_QUESTIONS:
            return condition.pain == "none" or self.movements < condition.pain_after
        spent = self.movements > condition.stamina
        return {
            "pain_mild": condition.pain != "strong",
            "enough_energy": not condition.tired,
            "energy_left": not spent,
            "one_more_round": not spent and self._rng.random() < 0.5,
            "press_red": False,
        }.get(question, True)

    def _practise(self) -> Acting:
        while True:
            yield from self._wait(LOOK_S / 2)
            invited = self._invited
            yield from self._wait(LOOK_S / 2)
            if invited and self._invited:
                yield from self._move()

    @property
    def _invited(self) -> bool:
        """Whether the screen asks for a movement now."""
        mirror, field = self._mirror, self._field
        if mirror is None or mirror.pose is None or mirror.state in (State.OUT, State.IN):
            return False
        if mirror.game:
            return bool(field and field.piece and not field.spoiled and _is_fresh(field.piece))
        return mirror.score.count < mirror.score.repetitions

    def _wait(self, seconds: float, stance: Stance | None = None) -> Acting:
        end_s = self._time_s + seconds - 1e-6
        while self._time_s < end_s:
            yield stance or self._resting

    def _move(self) -> Acting:
        piece = self._field.piece if self._field else None
        rng, measured = self._rng, isinstance(piece, Fan)
        arm = self._intended()
        limit = self._ability * (1 - self._fatigue) * rng.normal(1, LIMIT_SPREAD / (1 + measured))
        wanted = arm.reach * rng.normal(1, AIM_ERROR)
        near_limit = 1 / (1 + exp(min((1 - wanted / limit) / NEAR_LIMIT, 50)))
        chance = PUSHES_IN_TEST if measured else ALWAYS_COMPENSATES + MOST_COMPENSATES * near_limit
        trunk = self._compensation() if rng.random() < chance else {}
        arm = replace(arm, reach=min(wanted, limit))
        self.first_movement_s = self.first_movement_s or self._time_s

        @cache
        def stance(share: float) -> Stance:
            effort, reach = float(ease(share, JOINS_AT_LIMIT if measured else JOINS_AT, 1)), arm.reach * share
            moved = replace(arm, reach=reach, elevation_cm=SHOULDER_RISE_CM * reach**2)
            return replace(
                self._resting, arm=moved, **{name: effort * amount for name, amount in trunk.items()}
            )

        slow = isinstance(piece, Flight | Fan)
        yield from self._glide(stance, SLOWLY_S if slow else OUT_S, 0, 1)
        yield from self._wait(THERE_S, stance(1))
        give_up_s = self._time_s + MAX_STAY_S
        while self._guide_rests and self._time_s < give_up_s:
            yield stance(1)
        yield from self._glide(stance, SLOWLY_S if slow else BACK_S, 1, 0)
        self.movements += not measured
        self._fatigue += TIRING * min(wanted / limit, 1)

    @property
    def _ability(self) -> float:
        return max(self._condition.reach, HELPED_REACH * self._resting.helping)

    @property
    def _guide_rests(self) -> bool:
        field = self._field
        return bool(field and isinstance(field.piece, Flight) and field.piece.held < 1 and not field.spoiled)

    def _intended(self) -> Arm:
        """Reads the mirror for where the hand should go, from where the mirror shows it resting."""
        mirror, field = self._mirror, self._field
        if field:
            return self.body.towards(np.subtract(_goal_px(field.piece), field.home_px))
        arm = full_reach(self._exercise)
        home_px = mirror.rest.pose.point(mirror.side, "wrist") if mirror.rest else None
        if not mirror.targets or home_px is None or np.isnan(home_px).any():
            return replace(arm, reach=0.85 * self._ability)  # comfortably
        return replace(arm, reach=self.body.share_along(arm, mirror.targets[0].place_px - home_px))

    def _compensation(self) -> dict[str, float]:
        name = self._rng.choice(list(COMPENSATIONS), p=[share for _, share in COMPENSATIONS.values()])
        return {name: COMPENSATIONS[name][0] * self._rng.uniform(0.8, 1.2)}

    def _glide(self, stance, seconds: float, start: float, end: float) -> Acting:
        start_s = self._time_s
        while (passed_s := self._time_s - start_s) < seconds - 1e-6:
            yield stance(round(start + (end - start) * float(ease(passed_s / seconds)), 4))


def _is_fresh(piece: Fruit | Drift | Flight | Fan) -> bool:
    match piece:
        case Fruit():
            return not piece.picked
        case Drift():
            return piece.cleared == 0
        case Flight():
            return piece.held == 0
    return piece.asked is not None


def _goal_px(piece: Fruit | Drift | Flight | Fan) -> tuple[float, float]:
    return piece.ends_px[piece.asked] if isinstance(piece, Fan) else piece.end_px
