from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest
from simulated.stick_figure import pose_at

from edge_coach.assessment.rest import rest_of
from edge_coach.body import Frame, Group
from edge_coach.coaching.activities.activity import Choice
from edge_coach.coaching.events import Site
from edge_coach.coaching.scenes import (
    Achievement,
    Agenda,
    BodyMap,
    Countdown,
    Demonstration,
    Greeting,
    Mirror,
    Note,
    Options,
    Progress,
    Scene,
    Score,
    Target,
    Task,
    Telephone,
    Urgency,
    Week,
)
from edge_coach.coaching.sets.states import State
from edge_coach.coaching.signals import Button, Notice
from edge_coach.coaching.stages.check_in import AMOUNT, COMFORT, SIGNS
from edge_coach.exercises import exercise_names
from edge_coach.plan.model import VisualSide
from edge_coach.screens import theme
from edge_coach.screens.canvas import Canvas
from edge_coach.screens.lettering import icon_codes, letter
from edge_coach.screens.painter import COLUMNS, Painter
from edge_coach.speech.phrases import languages, load_phrasebook
from edge_coach.terms import Pattern, Side

WORDS = load_phrasebook()
POSE = pose_at(0)
ACCOMPANIED = replace(POSE, group=Group.of(POSE.points[0], [np.array([560.0, 200.0])]))
FRAME = Frame(np.full((480, 640, 3), 120, np.uint8), 0.0)
WEEK = Week(2, frozenset({0, 2}))
TARGET = Target((331, 197))
MIRROR = Mirror(
    State.NORMAL,
    Side.LEFT,
    Score("cup", 28, 30, 10, 10),
    POSE,
    rest_of([POSE], steady=True),
    (TARGET,),
    None,
)
TASKS = tuple(Task(name, 10, 30, True) for name in exercise_names())[:6]
PROGRESS = Progress(
    400, 123_456, 1800, 1.0, "Hold my own *cup* of tea", "Little and often. See you on Friday."
)
LAYOUTS = [
    Scene("welcome", Greeting(WEEK), "press_to_start", "start", "not_now"),
    Scene("welcome", Greeting(WEEK, PROGRESS), "press_to_start", "start", "not_now"),
    Scene("welcome", Greeting(WEEK, replace(PROGRESS, goal="W" * 80, message="WWW " * 40)), "press_to_start"),
    Scene("welcome", Greeting(WEEK, replace(PROGRESS, goal=None, message=None)), "press_to_start"),
    Scene("welcome", Greeting(None, Progress(0, 0, 0))),
    replace(COMFORT, detail="red_if_it_hurts"),
    *SIGNS,
    AMOUNT,
    Scene("have_strong_pain", BodyMap(Side.LEFT, Site.HAND), "is_that_right"),
    Scene("all_done", Achievement(1800, WEEK, PROGRESS), "further_than_before", "finish", "back"),
    *(Scene("todays_plan", Agenda(TASKS[:count]), stop="back") for count in (1, 3, 4, 6)),
    Scene(Choice.CARRY_ON, Options(tuple(Choice))),
    Scene(
        "call_emergency",
        Telephone("+44 (0)20 7946 0123"),
        "do_not_wait",
        "ok",
        "back",
        urgency=Urgency.EMERGENCY,
    ),
    Scene("rest_now", Countdown(600, 600)),
    Scene("all_done", Achievement(1800, WEEK), go="finish", stop=None),
    Scene("cup_how", Demonstration("cup", Side.LEFT, 0.0)),
    Scene("this_person", replace(MIRROR, pose=ACCOMPANIED, rest=None, choosing=True)),
    Scene("sit_side_right", MIRROR, go="repeat", stop="stop"),
]


def contrast(one, other):
    """WCAG 2's ratio."""
    shares = np.array([one, other]) / 255
    light = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4) @ (
        0.0722,
        0.7152,
        0.2126,
    )
    return (light.max() + 0.05) / (light.min() + 0.05)


def mirror_image(frame=FRAME, **changes):
    return Painter(WORDS).draw(Scene("cup_how", replace(MIRROR, **changes)), frame)


def middle_x(image, colour):
    return np.nonzero((image == colour).all(axis=2))[1].mean()


@pytest.fixture
def written(monkeypatch):
    """Each text drawn: its room, its size, and the colours that were really behind it."""
    texts, write = [], Canvas.text

    def note(canvas, box, text, size_px, tone):
        lettering = letter(text, canvas._typeface, size_px, (box.width, box.height))
        place = box.middle(*lettering.plain.shape[::-1])
        for mask, ink in ((lettering.plain, tone.ink), (lettering.emphasised, tone.emphasis)):
            rows, columns = np.nonzero(mask == 255)
            grounds = set(map(tuple, canvas.region(place)[rows[::7], columns[::7]].tolist()))
            texts.append((text, box, place, ink, grounds))
        write(canvas, box, text, size_px, tone)

    monkeypatch.setattr(Canvas, "text", note)
    return texts


@pytest.mark.parametrize("notice", [None, Notice.DISK_FULL])
@pytest.mark.parametrize("visual_side", VisualSide)
def test_the_longest_goal_and_message_are_shown_whole(written, visual_side, notice):
    goal = "I want to hold my granddaughter's hand, and pour my own tea at Christmas dinner."
    message = "Well done last week. Remember to keep your shoulder relaxed when you reach. " * 2 + "Ring me."
    assert (len(goal), len(message)) == (80, 160)
    greeting = Greeting(WEEK, replace(PROGRESS, goal=goal, message=message))
    scene = Scene("welcome", greeting, "press_to_start", "start", "not_now", notice=notice)
    Painter(WORDS, visual_side).draw(scene)
    assert {goal, message} <= {text for text, *_ in written}
    check_legible(written)


def test_the_red_button_is_taught_in_red():
    image = Painter(WORDS).draw(Scene("red_means", go="next", stop=None))
    assert (image == theme.CRIMSON).all(axis=2).any() and not (image == theme.TEAL).all(axis=2).any()


def check_legible(written):
    assert written
    for text, room, place, ink, grounds in written:
        assert place.width <= room.width and place.height <= room.height, text
        assert all(contrast(ink, ground) >= 7 for ground in grounds), text


def test_the_contrast_formula_gives_the_known_answers():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast((0x76,) * 3, (255, 255, 255)) == pytest.approx(4.54, abs=0.01)


def test_every_tone_has_seven_to_one_contrast():
    tones = [value for value in vars(theme).values() if isinstance(value, theme.Tone)]
    assert min(contrast(tone.fill, ink) for tone in tones for ink in (tone.ink, tone.emphasis)) >= 7


@pytest.mark.parametrize("notice", [None, Notice.DISK_FULL])
@pytest.mark.parametrize("side", VisualSide)
def test_every_layout_is_legible_and_keeps_to_the_good_side(side, notice, written):
    painter, column = Painter(WORDS, side, keys=True), COLUMNS[side]
    for scene in LAYOUTS:
        image = painter.draw(replace(scene, notice=notice), FRAME)
        x, y, width, height = cv2.boundingRect(~cv2.inRange(image, theme.PAGE.fill, theme.PAGE.fill))
        assert image.shape == (720, 1280, 3)
        assert column.x <= x and x + width <= column.x + column.width, scene
        assert column.y <= y and y + height <= column.y + column.height, scene
    check_legible(written)


@pytest.mark.parametrize("language", languages())
def test_every_phrase_fits_the_narrow_column_as_a_caption_or_a_banner(language, written):
    words = load_phrasebook(language)
    painter = Painter(words, VisualSide.LEFT)
    for phrase in words.phrases:
        is_notice = phrase in set(Notice)
        painter.draw(Scene(phrase, notice=Notice(phrase)) if is_notice else Scene(phrase, MIRROR), FRAME)
    check_legible(written)


def test_the_icon_font_has_exactly_the_pictures_in_use():
    assert set(icon_codes()) == {*theme.ICONS, *(name for names in WORDS.pictures.values() for name in names)}


def test_the_marks_differ_in_shape_and_not_by_colour_alone():
    images = [
        mirror_image(state=State.OUT, misplaced=True),
        mirror_image(state=State.IN),
        mirror_image(),
        mirror_image(targets=(replace(TARGET, reached=True),)),
        mirror_image(fault=Pattern.SHOULDER_ELEVATION),
        mirror_image(fault=Pattern.TRUNK_FORWARD),
    ]
    shapes = [(image != 120).any(axis=2) for image in images]
    assert min((one != other).sum() for one, other in combinations(shapes, 2)) > 1000


def test_the_picture_and_its_marks_are_mirrored_together():
    image = FRAME.image.copy()
    image[:, 358:363] = (255, 0, 255)  # through the left shoulder
    drawn = mirror_image(Frame(image, 0.0), fault=Pattern.SHOULDER_ELEVATION)
    assert middle_x(drawn, (255, 0, 255)) < middle_x(drawn, 120)
    assert middle_x(drawn, theme.MARK_FAULT) == pytest.approx(middle_x(drawn, (255, 0, 255)), abs=3)


@pytest.mark.parametrize("fault", [None, *Pattern])
def test_unseen_joints_and_a_target_off_the_picture_spoil_nothing_else(fault):
    unseen = replace(POSE, points=np.full_like(POSE.points, np.nan))
    drawn = mirror_image(pose=unseen, fault=fault, targets=(Target((5000, -5000), reached=True),))
    assert (drawn[:, 720:] == mirror_image()[:, 720:]).all()


@pytest.mark.parametrize("shape", [(720, 1280), (1280, 720), (120, 160)])
def test_a_camera_of_any_shape_is_shown_undistorted(shape):
    drawn = mirror_image(Frame(np.full((*shape, 3), 120, np.uint8), 0.0), targets=(), pose=None)
    grey = cv2.erode((drawn == 120).all(axis=2).astype(np.uint8), np.ones((3, 3)))
    _, _, width, height = cv2.boundingRect(grey)
    assert width / height == pytest.approx(shape[1] / shape[0], rel=0.02)


def test_a_click_presses_the_button_that_is_drawn_there():
    painter = Painter(WORDS, VisualSide.RIGHT)
    image = painter.draw(Scene("carry_on"))
    for button, tone in ((Button.GO, theme.GO), (Button.STOP, theme.STOP)):
        y, x = np.argwhere((image == tone.fill).all(axis=2)).mean(axis=0).astype(int)
        assert painter.button_at(x, y) is button
    assert painter.button_at(800, 300) is None


def test_the_same_array_comes_back_only_when_nothing_has_changed():
    painter, scene = Painter(WORDS), Scene("cup_how", MIRROR)
    assert painter.draw(LAYOUTS[0]) is painter.draw(replace(LAYOUTS[0]))
    first = painter.draw(scene, FRAME)
    assert painter.draw(scene, None) is first
    assert painter.draw(scene, Frame(FRAME.image.copy(), 0.1)) is not first


def test_a_screen_looks_the_same_whatever_was_drawn_before_it():
    painter = Painter(WORDS)
    for scene in LAYOUTS:
        assert (painter.draw(scene, FRAME) == Painter(WORDS).draw(scene, FRAME)).all(), scene


def test_the_demonstration_loops_and_is_mirrored_for_the_arm():
    def shown(side, time_s):
        return Painter(WORDS).draw(Scene("cup_how", Demonstration("cup", side, time_s)))[40:480].astype(int)

    left = shown(Side.LEFT, 1.5)
    assert (
        np.abs(left - shown(Side.RIGHT, 1.5)[:, ::-1]).mean()
        < 1
        < np.abs(left - shown(Side.RIGHT, 1.5)).mean()
    )
    assert (shown(Side.LEFT, 12.0) != left).any()


def test_an_exercise_with_no_demonstration_shows_its_picture():
    drawn = Painter(WORDS).draw(Scene("exercise_how", Demonstration("wave", Side.LEFT, 1.0)))
    assert (drawn == Painter(WORDS).draw(Scene("exercise_how"))).all()


def test_a_zero_in_a_code_differs_from_the_letter_o():
    zero, letter_o = (Painter(WORDS).draw(Scene("enrolled", Note(code))) for code in ("P-007", "P-OO7"))
    assert (zero != letter_o).any()


@pytest.mark.parametrize("state", [State.OUT, State.NORMAL])
def test_in_company_a_pin_is_over_the_head_of_whoever_is_followed(state):
    def pin_centre(right_px):
        pose = replace(ACCOMPANIED, points=POSE.points + np.array([right_px, 0]))
        alone, marked = (
            mirror_image(state=state, rest=None, pose=each) for each in (replace(pose, group=None), pose)
        )
        return np.argwhere((alone != marked).any(axis=2)).mean(axis=0)

    down_px, right_px = pin_centre(-100) - pin_centre(0)
    assert right_px > 90  # it is a mirror
    assert down_px == pytest.approx(0, abs=1)


def test_the_person_in_question_is_lit_and_the_rest_of_the_room_is_not():
    image = mirror_image(pose=ACCOMPANIED, rest=None, choosing=True)
    lit, dimmed = ((image == level).all(axis=2).sum() for level in (120, 60))
    assert 20_000 < lit < dimmed


def test_every_pause_choice_fits_the_narrow_layout():
    image = Painter(WORDS, VisualSide.RIGHT).draw(Scene(Choice.OTHER_PERSON, Options(tuple(Choice))))
    column = COLUMNS[VisualSide.RIGHT]
    outside = np.delete(image, np.s_[column.x : column.x + column.width], axis=1)
    assert (outside == theme.PAGE.fill).all()
