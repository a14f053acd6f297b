"""Seeded weeks of visits with random presses, pauses, faults and restarts.

EDGE_COACH_TEST_VISITS sets how many visits are made.
"""

import os
from collections import Counter, defaultdict
from datetime import datetime, time, timedelta
from itertools import count
from random import Random

from simulated.stick_figure import reach_to

from edge_coach.coaching import events
from edge_coach.coaching.events import Answer, Reason
from edge_coach.coaching.signals import Notice
from edge_coach.terms import Pattern
from tests.coaching.course import HOUR_S, Course
from tests.coaching.story import GO, SEATED, STOP, plan_of

VISITS = int(os.environ.get("EDGE_COACH_TEST_VISITS", "400"))
VISITS_PER_PATIENT = 25
MAX_DEEDS = 70  # in a visit, after which the plug is pulled
EXERCISES = ["cup", "switch", "helped_lift", "gather", "sweep", "follow"]
EMERGENCY = ["call_emergency", "do_not_wait", "9", "1", "1"]
FAULTS = [Notice.CAMERA_MISSING, Notice.DISK_FULL, Notice.TV_OFF, Notice.TOO_HOT, Notice.DARK_ROOM]
HOLDING = (Answer.STRONG_PAIN, Answer.WARNING_SIGNS)


class WatchedCourse(Course):
    """Checks every step. `seen` counts the situations met, so that no rule passes for never being tried."""

    def __init__(self, plan, seen, clock_set):
        self.seen = seen
        self.reds = 0  # in a row, in an exercise
        self.stopped = False  # by red, with no green since
        self.session = None
        self.cut_short = False
        self.unspoken = []  # of the emergency advice
        self.spoken_by_s = 0.0
        self.standing = []  # (answer, its time, its visit, its plan)
        self.last_answers = defaultdict(list)
        self.visits = 0
        self.made = Counter()  # today, by exercise
        self.day = None
        self.step = 0
        self.session_time = None
        super().__init__(plan, clock_set=clock_set, rate_hz=3)

    def restart(self, after_s=0):
        self.reds, self.session, self.spoken_by_s = 0, None, 0.0
        self.quiet_since_s = self.time_s + after_s
        self.unspoken = list(EMERGENCY) if self.unspoken and after_s < HOUR_S and self.holding() else []
        if after_s > 3 * HOUR_S and not self.clock_set:
            self.made.clear()
        return super().restart(after_s)

    def power_cut(self, off_s=60, *, clock_set=None):
        if not (self.clock_set and clock_set) and not self.cut_short:
            self.made.clear()  # with no date, a new boot has to be taken for a new day
        return super().power_cut(off_s, clock_set=clock_set)

    def holding(self):
        for answer, made, *_ in self.standing:
            midnight = datetime.combine(made.date() + timedelta(1), time(), made.tzinfo)
            if answer in HOLDING and self.now < min(midnight, made + timedelta(hours=16)):
                return "a day's hold"
        pains = [each[1:] for each in self.standing if each[0] is Answer.STRONG_PAIN][-2:]
        if len(pains) == 2 and pains[0][2] == self.plan:
            (first, first_visit, _), (second, second_visit, _) = pains
            if second - first < timedelta(7) and second_visit - first_visit <= 7:
                return "a long hold"
        return None

    def tick(self, pose=SEATED, presses=()):
        was_exercising = self.session is not None
        super().tick(None if Notice.CAMERA_MISSING in self.notices else pose, presses)
        self.reds = 0 if GO in presses else self.reds + (STOP in presses and was_exercising)
        self.stopped &= GO not in presses
        if self.day != self.now.date():
            self.day = self.now.date()
            self.made.clear()
        for event in self.last.events:
            self.check_event(event)
        assert self.reds < 3 or self.session is None, "three reds did not stop the exercise"
        self.check_speech()
        if hold := self.holding():
            self.seen[hold] += 1
            assert self.state is None, "exercise under a hold"
        self.forget()

    def check_event(self, event):
        match event:
            case events.VisitBegun(resumed=False):
                self.visits += 1
                self.cut_short = False
            case events.Answered(topic, answer):
                self.seen[answer] += 1
                self.standing.append((answer, self.now, self.visits, self.plan))
                self.last_answers[topic].append(self.standing[-1])
                self.unspoken = list(EMERGENCY) if answer is Answer.WARNING_SIGNS else self.unspoken
            case events.PainRated(topic, answer):
                self.standing.remove(self.last_answers[topic].pop())
                self.check_event(events.Answered(topic, answer))
            case events.TakenBack(topic):
                self.seen["taken back"] += 1
                self.standing.remove(self.last_answers[topic].pop())
            case events.Paused(stopped):
                self.stopped = stopped
            case events.SessionBegun():
                assert not self.stopped, "exercise began again with no press of green"
                self.check_growth(event)
                self.session, self.reds = event, 0
                self.owed = event.sets * event.repetitions - (
                    self.history.resume.repetitions if event.resumed else 0
                )
                self.cut_short = self.owed > 0
            case events.RepetitionMade():
                self.check_dose()
            case events.SessionEnded(reason):
                self.stopped = reason is Reason.STOPPED and self.reds > 0
                self.seen["stopped by red"] += self.stopped
                self.session, self.cut_short = None, False

    def check_growth(self, session):
        pains = [made for answer, made, *_ in self.standing if answer.endswith("pain")]
        if self.session_time and any(made > self.session_time for made in pains):
            assert session.dose_step <= self.step, "the dose rose after pain"
        assert session.dose_step <= self.step + 1
        self.seen["a grown dose"] += session.dose_step > 0
        self.seen["an extra round"] += session.extra_round > 0
        self.seen["a resumption"] += session.resumed
        self.step, self.session_time = session.dose_step, self.now

    def check_dose(self):
        index = self.session.exercise_index
        dose = self.plan.exercises[index].dose(self.session.dose_step)
        self.made[index, self.session.dose_step] += 1
        self.owed -= 1
        self.cut_short = self.owed > 0
        allowed = dose.total + self.plan.extra_rounds * dose.repetitions
        assert self.made[index, self.session.dose_step] <= allowed, "exercise past the dose"
        self.seen["the whole dose"] += self.made[index, self.session.dose_step] == allowed

    def check_speech(self):
        step = self.last
        assert not (step.hush and self.time_s < self.spoken_by_s), "the emergency advice was cut off"
        if step.speak and self.unspoken:
            assert step.speak == self.unspoken.pop(0), "the emergency advice was not spoken in full"
            self.spoken_by_s = self.time_s + self.words.durations_s[step.speak]
            self.seen["the emergency number"] += not self.unspoken
        if step.speak:
            self.quiet_since_s = self.time_s + self.words.durations_s[step.speak]
        elif step.chime or step.hush or not (self.state or self.title == Notice.CAMERA_MISSING):
            self.quiet_since_s = self.time_s
        assert self.time_s - self.quiet_since_s <= 20, "practice was silent"


def any_plan(random, revision=0):
    ceilings = random.choice([{}, {"max_sets": 2, "max_repetitions": 3}])
    exercises = [
        {"name": name, "sets": 1, "repetitions": 2, "rest_s": 5} | ceilings
        for name in random.sample(EXERCISES, random.randint(1, 2))
    ]
    settings = {"extra_rounds": random.randint(0, 1), "visitors": random.random() < 0.3, "revision": revision}
    return plan_of(
        *exercises, phones={"emergency": "911"}, pace=random.choice(["normal", "slow"]), **settings
    )


def live_one_visit(course, random, red_share):
    for _ in range(MAX_DEEDS):
        chance = random.random()
        if course.last.over or chance < 0.012:  # or a crash
            return
        if chance < 0.03:
            course.notices = set(random.sample(FAULTS, random.randint(0, 1)))
        elif chance < 0.045:
            course.wait(random.choice([3, 25, 45]), random.choice([SEATED, SEATED, None]))
        elif course.state and random.random() > 0.6 * red_share:
            course.faults = {Pattern.TRUNK_FORWARD} if random.random() < 0.1 else set()
            course.act(reach_to(random.choice([0.05, 0.5, 1, 1]), hold_s=0.3)).wait(2 * course.visit.speaking)
        else:
            red = random.random() < red_share
            course.press(*[STOP] * random.choice([1, 1, 1, 2, 3, 12]) if red else [GO])
            if not course.last.over:
                course.wait(random.choice([0, 0, 0, 1, 6 * (course.last.scene.go is None)]))


def live(seed, visits, red_shares):
    seen = Counter()
    for patient in range(visits // VISITS_PER_PATIENT):
        random, revisions = Random(f"{seed} {patient}"), count(1)
        clock_set_share = random.choice([1, 1, 0.5, 0])
        course = WatchedCourse(any_plan(random), seen, clock_set_share > 0)
        for _ in range(VISITS_PER_PATIENT):
            live_one_visit(course, random, random.choice(red_shares))
            if random.random() < 0.08:
                course.plan = course.plan.model_copy(update={"revision": next(revisions)})
            wait_s = random.choice([5, 5, 900, 24 * HOUR_S, 24 * HOUR_S])
            if random.random() < 0.6:
                course.restart(wait_s)
            else:
                course.power_cut(wait_s, clock_set=random.random() < clock_set_share)
    return +seen


def test_whatever_is_pressed_and_whatever_fails_the_rules_hold():
    seen = live("any", VISITS, red_shares=[0, 0.03, 0.1, 0.3])
    assert set(seen) >= {*Answer, "taken back", "stopped by red", "the emergency number", "a resumption"}
    assert set(seen) >= {"a day's hold", "a long hold", "the whole dose", "a grown dose", "an extra round"}


def test_pressing_only_green_stores_no_pain_tiredness_or_warning_sign():
    seen = live("green", VISITS // 5, red_shares=[0])
    assert set(seen) & set(Answer) == {Answer.FINE}
