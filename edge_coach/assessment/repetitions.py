"""Counts repetitions: one excursion of the hand and its return, whether or not it reached the target."""

from collections import deque
from dataclasses import replace
from math import dist, inf
from statistics import median_low

import numpy as np

from edge_coach.assessment.estimation.estimator import Estimate
from edge_coach.assessment.excursions import MAX_EXCURSION_S, Excursion, ExcursionFinder, OpenExcursion
from edge_coach.assessment.hand import Hand, HandFilter
from edge_coach.assessment.phases import FetchingFaults, PhaseFilter
from edge_coach.assessment.posture import Labels
from edge_coach.assessment.quality import FrameSample, attained, between, describe
from edge_coach.assessment.reach import ReachPath, outward_directions
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.results import Movement, Repetition
from edge_coach.assessment.rules import Persistence
from edge_coach.assessment.setup import Setup
from edge_coach.assessment.technique import judge_technique
from edge_coach.assessment.workspace import CERTAIN_JITTERS, Workspace, gauge_directions
from edge_coach.body import Floats, Joint, Pose
from edge_coach.terms import RestChange

MIN_EXCURSION_TRUNKS = 0.1  # about 5 cm
MIN_EFFORT_TRUNKS = 0.04  # about 2 cm, for an arm that barely moves
MIN_EXCURSION_JITTERS = 3.0
# A network's error drifts, so a still hand can seem to make a small excursion. It does not go this far.
CLEAR_JITTERS = 3.25  # from where the hand has been lying
MAX_DRIFT_TRUNKS = 0.15
LYING_S = 8.0
FIDGET_SHARE = 0.25  # of the patient's usual excursion
CLEAR_SHARE = 0.5  # of the way to the target
OFF_PATH_SHARE = 0.1  # by which a lift's size may exceed its reach
TWITCH_S = 0.9
ABSENT_S = 2.0
REJUDGE_S = 0.19  # judging the whole way again in every frame is dear
RECENT_EXCURSIONS = 5


class RepetitionCounter:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._arm = Joint.arm(setup.side)
        free = setup.exercise.any_direction
        self._filter = HandFilter(gauge_directions(setup.side) if free else outward_directions(setup))
        self._new_path = Workspace if free else ReachPath
        self._finder = ExcursionFinder()
        self._phases = PhaseFilter()
        self._fetching = FetchingFaults()
        self._persistence = Persistence()
        self._samples: deque[FrameSample] = deque()
        self._sizes: deque[float] = deque(maxlen=RECENT_EXCURSIONS)  # as shares of the full movement
        self._tries: deque[tuple[float, Floats | None]] = deque(maxlen=RECENT_EXCURSIONS)  # reach and course
        self._rest: Rest | None = None
        self._min_trunks = MIN_EXCURSION_TRUNKS
        self._present_s = -inf
        self._hand_s = -inf
        self._lying_px: Floats = np.zeros(2)
        self._aim = 1.0
        self._course: Floats | None = None
        self._judged_top: Hand | None = None
        self._judged_s = -inf
        self._reached = False
        self._rest_change: RestChange | None = None

    def aim_at(self, reach: float) -> None:
        """Puts the target at this share of the full movement, on the path that the hand really took."""
        self._aim = reach
        if self._tries:
            self._course = min(self._tries, key=lambda attempt: abs(attempt[0] - reach))[1]

    def count_small_efforts(self) -> None:
        if self._min_trunks != MIN_EFFORT_TRUNKS:
            self._min_trunks = MIN_EFFORT_TRUNKS
            self._sizes.clear()

    def update(
        self, time_s: float, pose: Pose | None, rest: Rest | None, estimate: Estimate, labels: Labels
    ) -> Movement:
        if rest is None:
            return Movement()
        if rest is not self._rest:
            self._use_rest(rest)
        arm_px = pose.points[self._arm] if pose else np.full((3, 2), np.nan)
        self._persistence.update(time_s, labels)
        self._remember(FrameSample(time_s, arm_px, rest.body_px, estimate, labels, self._persistence.lasting))
        if pose:
            self._present_s = time_s
        elif time_s - self._present_s > ABSENT_S:
            self._finder.forget()
        hand = self._filter.update(time_s, arm_px)
        if hand and self._finder.current and self._finder.current.is_wrong_hand(hand):
            hand = None
        if hand:
            self._note_lying(hand)
        if self._setup.exercise.picks_up and not self._finder.current:
            self._fetching.update(time_s, self._persistence.lasting)
        min_size_px = np.fmax(
            self._min_trunks * rest.body_px, MIN_EXCURSION_JITTERS * rest.jitter_px[self._arm[-1]]
        )
        if self._finder.current is None:
            self._judged_s = -inf
        at_target = self._finder.current is not None and self._has_reached(self._finder.current)
        excursion = self._finder.update(
            time_s, hand, self._path.home_px, float(min_size_px), at_target=at_target
        )
        return self._movement(hand, self._count(excursion) or self._release(time_s))

    def finish(self) -> Repetition | None:
        """The repetition under way when a recording ends, if the hand is at least halfway back."""
        current, hand = self._finder.current, self._filter.latest()
        if current and hand and not current.is_wrong_hand(hand):
            current.follow(hand)
        return self._count(self._finder.finish()) or self._phases.release(inf)

    def estimates_of(self, repetition: Repetition) -> list[Estimate]:
        return [each.estimate for each in between(self._samples, repetition.start_s, repetition.end_s)]

    def _note_lying(self, hand: Hand) -> None:
        """Keeps a slow mean of the hand's place between excursions."""
        elapsed_s = min(hand.time_s - self._hand_s, 1)
        self._hand_s = hand.time_s
        if self._finder.current is None:
            self._lying_px = self._lying_px + (hand.places_px[0] - self._lying_px) * elapsed_s / LYING_S

    def _is_drift(self, excursion: Excursion | OpenExcursion, jitters: float = CLEAR_JITTERS) -> bool:
        assert self._rest
        near = dist(excursion.top.places_px[0], self._lying_px) < jitters * self._rest.arm_jitter_px
        return near and excursion.size_px < MAX_DRIFT_TRUNKS * self._rest.body_px

    def _release(self, time_s: float) -> Repetition | None:
        if (current := self._finder.current) is None:
            return self._phases.release(time_s)
        return self._phases.release(time_s, self._lift_size(current), rising=not current.is_back)

    def _lift_size(self, excursion: Excursion | OpenExcursion) -> float:
        """Gives a size as a share of the way to the target. A hand that only goes home has lifted nothing."""
        reach = self._path.reach(excursion.top)
        return float(
            np.clip(excursion.size_px / self._path.length_px, reach, reach + OFF_PATH_SHARE) / self._aim
        )

    def _use_rest(self, rest: Rest) -> None:
        """Starts again from a new rest posture.

        An excursion under way is dropped as settling in or a moved chair, unless it is a clear reach.
        """
        if self._rest and self._rest.steady:
            self._rest_change = RestChange.SEAT_MOVED
        self._rest = rest
        self._path = self._new_path(self._setup, rest)
        self._lying_px = self._path.home_px
        current = self._finder.current
        if not current or current.size_px < CLEAR_SHARE * self._aim * self._path.length_px:
            self._finder.forget()

    def _remember(self, sample: FrameSample) -> None:
        self._samples.append(sample)
        while sample.time_s - self._samples[0].time_s > 2 * MAX_EXCURSION_S:
            self._samples.popleft()

    def _movement(self, hand: Hand | None, finished: Repetition | None) -> Movement:
        current = self._finder.current
        if current and self._is_drift(current):
            current = None
        if current and current.from_rest:
            self._path.set_off_from(current.base)
        x, y = self._path.point(self._aim, self._course).tolist()
        return Movement(
            progress=self._path.reach(hand) / self._aim if hand else None,
            target_px=(x, y),
            under_way=current is not None,
            reached=current is not None and self._has_reached(current),
            finished=finished,
            beyond_doubt=current is not None and not self._is_drift(current, CERTAIN_JITTERS),
            hand_px=tuple(hand.places_px[0].tolist()) if hand else None,
            fetching_faults=self._fetching.patterns,
        )

    def _has_reached(self, current: OpenExcursion) -> bool:
        """Whether the hand has come to the target by the right movement, judged anew as it goes further."""
        top, time_s = current.top, self._samples[-1].time_s
        if self._judged_top is not top and time_s - self._judged_s >= REJUDGE_S:
            self._judged_top = top
            self._reached = attained(self._path.reach(top), self._aim) == 1
            if self._reached:
                self._judged_s = time_s
                estimates = [each.estimate for each in between(self._samples, current.base.time_s, time_s)]
                self._reached = not judge_technique(self._setup.exercise, estimates).different_movement
        return self._reached

    def _count(self, excursion: Excursion | None) -> Repetition | None:
        if excursion is None or self._is_drift(excursion):
            return None
        start_s = min(excursion.start_s, self._fetching.start_s)
        self._fetching = FetchingFaults()
        size = excursion.size_px / self._path.length_px
        min_size = self._min_size(excursion)
        self._sizes.append(size)
        if size < min_size:
            return None
        reach = self._path.reach(excursion.top)
        repetition = describe(
            replace(excursion, start_s=start_s), self._samples, self._setup, reach, self._aim
        )
        if not repetition.different_movement:
            self._tries.append((reach, self._path.course(excursion.top)))
        repetition = replace(repetition, rest_change=self._rest_change)
        if not self._setup.exercise.picks_up:
            return repetition
        self._phases.add(repetition, self._lift_size(excursion))
        return None

    def _min_size(self, excursion: Excursion) -> float:
        """The size that this excursion needs in order to count.

        A small movement is a twitch if it is quick, and settling in if it comes before the first rest.
        Fidgets are remembered too, so an arm that tires all at once is soon counted again.
        """
        if excursion.duration_s < TWITCH_S or not (self._rest and self._rest.steady):
            return CLEAR_SHARE * self._aim
        return FIDGET_SHARE * min(median_low(self._sizes), self._aim) if self._sizes else 0.0
