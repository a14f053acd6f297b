import json
from functools import partial

import cv2
import numpy as np
import pytest
from simulated.stick_figure import pose_at

from edge_coach.body import Frame
from edge_coach.coaching import visit
from edge_coach.coaching.activities.check_up import CheckUp
from edge_coach.coaching.events import CheckUpEnded, Reason
from edge_coach.errors import CoachError
from edge_coach.face.check_up import SHORT_EXPRESSIONS, check_face
from edge_coach.face.measurement import Flaw
from edge_coach.face.points import PRACTICE
from edge_coach.records.rows import FaceRow
from edge_coach.speech.phrases import load_phrasebook
from edge_coach.terms import Expression
from tests.app.home import PLAN, Home
from tests.balance.commands import run
from tests.coaching import story as stories
from tests.coaching.story import GO, STOP, Story, plan_of
from tests.face.avatar import SYMMETRY, TOP, WEAK_SIDE, finder, frames_of

WARNING = ["face_new_signs", "face_then_call"]


class Patient:
    """Rests as the take that is due begins, goes through it when told, and holds at its top."""

    def __init__(self, missed):
        self._due, self._shown = iter(Expression), 0
        self._until, self._missed, self._again = 0, missed, False
        self._expression = next(self._due)
        self._frames, self._asked = frames_of(self._expression), False

    def hear(self, phrase):
        if phrase == f"face_{self._expression}":
            self._asked, self._until = True, 0 if phrase == self._missed else TOP
            self._missed = self._missed if self._until else ""
        elif phrase in ("face_release", "face_open_eyes") and self._until:
            self._until = len(self._frames) - 1
        elif phrase == "face_again":
            self._again = True
        elif phrase == "face_relax" and self._asked:
            if not self._again:
                self._expression = next(self._due)
            self._frames, self._shown, self._until = frames_of(self._expression), 0, 0
            self._asked = self._again = False

    def picture(self):
        self._shown = min(self._shown + 1, self._until)
        return self._frames[self._shown].image


class FaceHome(Home):
    patient = None

    def __iter__(self):
        self._pose = pose_at(0)
        return (Frame(self.patient.picture(), tick / 5) for tick in range(10_000))


@pytest.fixture
def begin(monkeypatch):
    """A visit at the start of a short check-up, with a camera that shows one picture."""

    def begin(picture, open_finder=finder):
        monkeypatch.setattr(stories, "PICTURE", picture)
        activities = {"face": partial(CheckUp, partial(check_face, open_finder))}
        monkeypatch.setattr(stories, "Visit", partial(visit.Visit, activities=activities))
        story = Story(plan_of(face={"enabled": True, "short": True}), rate_hz=3)
        return story.to_check_in().press(GO, GO, GO, GO).press(GO, GO)

    return begin


def resting():
    return frames_of("smiling")[0].image


def ended(story):
    assert not story.wait_until(lambda: story.said[-2:] == WARNING).last.camera_wanted
    (event,) = story.press(GO).events(CheckUpEnded)
    return event


def test_a_whole_check_up_reaches_the_records_as_curves(tmp_path, monkeypatch):
    finder()  # fetches the models, which an appliance never does
    home = FaceHome(tmp_path, monkeypatch)
    home.patient = Patient(missed="face_smiling")
    (home.folder / "plan.yaml").write_text(f"{PLAN}\nface: yes")
    home.switch_on(shown=True)
    home.steps = iter(home.loop.step, None)  # a recording would be held still until the first exercise
    home.until(lambda step: step.camera_wanted, pressing=True)
    home.presses.clear()
    home.until(lambda step: home.patient.hear(step.speak) or step.speak == WARNING[-1])
    assert not home.loop.visit.interruptible
    home.until(lambda step: step.scene.title == "cup_name", pressing=True)
    (row,) = home.rows(FaceRow)
    home.switch_off()

    assert (row.stop_reason, list(row.takes)) == (None, list(Expression))
    measured = {name: take for name, take in row.takes.items() if not take["not_measured"]}
    assert set(measured) == set(Expression) - PRACTICE and row.measured == len(measured)
    assert (row.takes["baring"]["not_measured"], row.takes["baring"]["symmetry"]) == ("practice", None)
    assert [home.said.count(f"face_{each}") for each in ("smiling", "raising", "baring", "blowing")] == [
        3,
        2,
        1,
        1,
    ]
    assert row.takes["smiling"]["other_lesser_side"] == WEAK_SIDE and 0 < row.lower_uncertainty < 0.35
    assert (row.upper_weak_side, row.lower_weak_side) == (WEAK_SIDE, WEAK_SIDE)
    assert (row.upper_symmetry, row.lower_symmetry) == pytest.approx((SYMMETRY, SYMMETRY), abs=0.15)
    assert all(None not in take["curves"]["intensity"] for take in measured.values())
    assert len(row.model_dump_json()) < 30_000  # no room for a picture
    assert home.said.count("face_open_eyes") == 3 and "face_no_verdict" in home.said
    assert "lower_weak_side" in run("history", "--data", home.folder).stdout
    (listed,) = json.loads(run("history", "--data", home.folder, "--json").stdout)["check_ups"]["face"]
    assert listed["takes"] == row.takes


def test_a_still_face_is_asked_once_more_and_then_stored_as_not_measured(begin):
    story = begin(resting())
    event = ended(story)
    assert [story.said.count(f"face_{each}") for each in (*SHORT_EXPRESSIONS, "again")] == [2, 2, 2, 3]
    assert (event.reason, event.findings["measured"]) == (None, 0)
    assert {take["not_measured"] for take in event.findings["takes"].values()} == {Flaw.NO_MOVEMENT}
    assert "lower_symmetry" not in event.findings


def squeezed(picture):
    return cv2.copyMakeBorder(cv2.resize(picture, None, fx=0.5, fy=0.5), *[64] * 4, cv2.BORDER_REPLICATE)


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (np.zeros_like, Flaw.NO_FACE),
        (lambda picture: np.hstack([picture, picture]), Flaw.SEVERAL_FACES),
        (lambda picture: picture[::-1].copy(), Flaw.UPSIDE_DOWN),
        (squeezed, Flaw.TOO_FAR),
        (lambda picture: picture[:185], Flaw.CUT_OFF),
        (lambda picture: picture // 6, Flaw.TOO_DARK),
        (
            lambda picture: (picture * np.interp(range(256), (118, 138), (0.25, 1))[:, None]).astype("u1"),
            Flaw.UNEVEN_LIGHT,
        ),
    ],
)
def test_a_poor_view_is_put_right_before_anything_is_asked(begin, monkeypatch, spoil, flaw):
    story = begin(spoil(resting())).wait(6)
    assert story.said[-1] == f"face_{flaw}" and "face_raising" not in story.said
    monkeypatch.setattr(stories, "PICTURE", resting())
    story.wait_for("face_raising")


def test_with_no_face_it_gives_up_and_offers_another_try(begin):
    story = begin(np.zeros((64, 64, 3), "u1"))
    assert ended(story).reason is Reason.POOR_VIEW
    assert story.title == "check_up_again"


def test_one_press_stops_it_and_the_warning_is_still_given(begin):
    assert ended(begin(resting()).wait_for("face_raising").press(STOP)).reason is Reason.STOPPED


def test_missing_models_end_the_check_up_and_not_the_visit(begin):
    def missing():
        raise CoachError("face_landmark", "it is missing", "Fetch it")

    story = begin(resting(), missing)
    assert ended(story).reason is Reason.SKIPPED and "face_cannot_measure" in story.said


def test_every_exercise_and_flaw_has_its_words():
    assert {f"face_{each}" for each in {*Expression, *Flaw} - {Flaw.PRACTICE}} <= set(
        load_phrasebook("en").phrases
    )
