from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise

import cv2
import numpy as np
import pytest

from edge_coach.body import Frame
from edge_coach.coaching.games.session import games_ahead
from edge_coach.coaching.history import History, Totals
from edge_coach.coaching.scenes import Scene
from edge_coach.exercises import game_names
from edge_coach.plan.model import VisualSide
from edge_coach.screens import theme
from edge_coach.screens.games.landscape import paint_landscape
from edge_coach.screens.games.looks import LOOKS, PICTURES
from edge_coach.screens.games.pieces import RING_PX, Pieces
from edge_coach.screens.games.sprites import ART
from edge_coach.screens.painter import COLUMNS, Painter
from edge_coach.speech.chimes import chime
from edge_coach.speech.sounds import SAMPLE_RATE_HZ
from tests.games.player import WORDS, Play, plan_of
from tests.screens.test_painter import contrast

GREY = np.full((480, 640, 3), 120, np.uint8)
every_activity = pytest.mark.parametrize("name", [*game_names(), "reach_test"])


@cache
def moments(name):
    """The first seconds of play, in which there is at least one whole movement."""
    plan = plan_of("gather", reach_test=True) if name == "reach_test" else plan_of(name, 3, sets=2)
    played = Play(plan, reach=0.9, max_s=38).moments
    return [each for each in played if getattr(each.step.scene.body, "game", None)]


def film(name, side=VisualSide.CENTRE):
    painter = Painter(WORDS, side)
    return (painter.draw(each.step.scene, Frame(GREY[:], each.time_s)) for each in moments(name))


def still(name, day=0, **field):
    moment = next(each for each in moments(name) if each.step.scene.body.game.field)
    painter, mirror = Painter(WORDS), moment.step.scene.body
    for time_s in range(2):  # the pieces appear by degrees
        game = replace(mirror.game, day=day, time_s=time_s, field=replace(mirror.game.field, **field))
        image = painter.draw(
            replace(moment.step.scene, body=replace(mirror, game=game)), Frame(GREY[:], time_s)
        )
    return image


@every_activity
def test_nothing_flashes(name):
    """Less than a tenth of the screen ever changes by a tenth of its brightness in one frame."""
    greys = [cv2.cvtColor(image[::4, ::4].copy(), cv2.COLOR_BGR2GRAY) for image in film(name)]
    changed = [(cv2.absdiff(one, other) > 25).mean() for one, other in pairwise(greys)]
    assert 0 < max(changed) < 0.1


def test_the_screen_changes_only_in_the_part_that_the_painter_names():
    painter, screen, parts = Painter(WORDS), np.zeros((720, 1280, 3), np.uint8), set()
    for scene in [*(each.step.scene for each in moments("sweep")[::3]), Scene("rest_now")]:
        image = painter.draw(scene, Frame(GREY[:], 0))
        screen[painter.changed.slices] = image[painter.changed.slices]
        parts.add(painter.changed)
        assert not cv2.norm(screen, image, cv2.NORM_INF)
    assert len(parts) == 2


@pytest.mark.parametrize("name", ["gather", "reach_test"])
def test_a_games_landscape_is_painted_ahead_behind_a_still_card(name):
    painter, history = Painter(WORDS), History(earlier=Totals(days=77))
    games = dict(games_ahead(plan_of("gather", reach_test=True), history))
    paint_landscape.cache_clear()
    for game, day in games.items():
        painter.expect_game(game, day)
    cards = [painter.draw(Scene("welcome")).copy() for _ in range(3)]
    first = Play(plan_of("gather", reach_test=name == "reach_test"), history=history, max_s=20).moments
    painter.draw(next(each.step.scene for each in first if getattr(each.step.scene.body, "game", None)))
    assert (cards[0] == cards[-1]).all()
    assert paint_landscape.cache_info().misses == len(games) == 2


@every_activity
@pytest.mark.parametrize("side", [VisualSide.LEFT, VisualSide.RIGHT])
def test_a_game_keeps_to_the_good_side(name, side):
    *_, image = film(name, side)
    column = COLUMNS[side]
    assert (np.delete(image, np.s_[column.x : column.x + column.width], axis=1) == theme.PAGE.fill).all()


@pytest.mark.parametrize("name", game_names())
def test_a_spoiled_move_differs_in_brightness_and_not_by_colour_alone(name):
    live, spoiled = (cv2.cvtColor(still(name, spoiled=each), cv2.COLOR_BGR2GRAY) for each in (False, True))
    assert (cv2.absdiff(live, spoiled) > 40).sum() > 1000


def test_no_two_days_look_alike():
    days = [still("gather", day)[::8, ::8].astype(int) for day in (0, 1, 8, 9, 39)]
    assert min((abs(one - other).max(axis=2) > 12).mean() for one, other in combinations(days, 2)) > 0.03


@pytest.mark.parametrize("name", game_names())
def test_no_magnification_puts_a_target_off_the_picture(name, monkeypatch):
    rings = []
    monkeypatch.setattr(Pieces, "_ring", lambda pieces, centre: rings.append((centre, pieces._image.shape)))
    still(name, magnification=60)
    centre, (height_px, width_px, _) = rings[-1]
    assert min(centre.real, centre.imag, width_px - centre.real, height_px - centre.imag) > RING_PX / 2


def test_the_number_of_the_set_is_legible_on_every_ground():
    assert min(contrast(theme.WHITE, theme.from_hex(look.ground[-1])) for look in LOOKS) >= 7


def test_the_art_is_exactly_the_pictures_in_use_and_their_licence():
    assert {each.name for each in ART.iterdir()} == {"LICENSE.txt", *(f"{name}.png" for name in PICTURES)}


@pytest.mark.parametrize(("note", "pitch_hz"), [(0, 392), (3, 587), (5, 784), (-2, 294)])
def test_a_chime_is_in_tune_and_begins_and_ends_without_a_click(note, pitch_hz):
    sound = chime(note)
    assert abs(np.fft.rfft(sound)).argmax() * SAMPLE_RATE_HZ / len(sound) == pytest.approx(pitch_hz, abs=3)
    assert abs(sound[[0, 1, -1]]).max() < 30 and 5000 < abs(sound).max() < 16000
