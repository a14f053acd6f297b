"""Draws a scene, redrawing only what has changed since the last."""

from dataclasses import replace

import cv2
import numpy as np

from edge_coach.body import Frame, Image
from edge_coach.coaching.games.view import GameView
from edge_coach.coaching.scenes import Backdrop, Countdown, Demonstration, LiveView, Mirror, Scene, Score
from edge_coach.coaching.sets.states import State
from edge_coach.coaching.signals import Button
from edge_coach.plan.model import VisualSide
from edge_coach.screens.canvas import SCREEN, Box, Canvas
from edge_coach.screens.cards import draw_card, draw_night
from edge_coach.screens.demonstration import DemonstrationPlayer, demonstration_path
from edge_coach.screens.games.painter import GamePainter
from edge_coach.screens.mirror import Markers, Zoom
from edge_coach.screens.surround import draw_banner, draw_buttons, draw_caption, draw_surround
from edge_coach.screens.theme import INK, NIGHT, PAGE
from edge_coach.speech.phrases import Phrasebook
from edge_coach.terms import Side

SAFE = SCREEN.inset(32, 20)  # televisions crop their edges
COLUMNS = {
    VisualSide.CENTRE: SAFE.columns(1120)[0],
    VisualSide.LEFT: SAFE.columns(800, None)[0],
    VisualSide.RIGHT: SAFE.columns(None, 800)[1],
}
CARD_BUTTONS_PX = 104
PICTURE_BUTTONS_PX = 60
NO_PICTURE_YET = np.full((3, 4, 3), INK, np.uint8)


class Painter:
    def __init__(
        self, phrasebook: Phrasebook, visual_side: VisualSide = VisualSide.CENTRE, *, keys: bool = False
    ):
        """Makes a painter. With `keys`, the buttons also name the keyboard's keys."""
        self._canvas = Canvas(phrasebook)
        self._visual_side = visual_side
        self._keys = keys
        self._shown = self._canvas.image
        self._drawn: object = None
        self._window = SCREEN
        self._outline = SCREEN  # of the picture, with any scenery around it
        self._picture: Image | None = None
        self._camera_picture: Image = NO_PICTURE_YET
        self._player: DemonstrationPlayer | None = None
        self._game: GamePainter | None = None
        self._zoom = Zoom()
        self._buttons: dict[Button, Box] = {}
        self._expected: list[Scene] = []
        self.changed = SCREEN  # the part of the screen that was last drawn anew

    def expect_game(self, game: str, day: int) -> None:
        """Has a game's scenery painted ahead, while a card stands still, so that the game starts at once."""
        score, view = Score(game, 0, 1, 1, 1), GameView(day, 0.0, ())
        mirror = Mirror(State.OUT, Side.RIGHT, score, None, None, (), None, game=view)
        self._expected.append(Scene("sit_front", mirror, go="repeat", stop="stop"))

    def draw(self, scene: Scene, frame: Frame | None = None) -> Image:
        """Draws a scene in BGR, valid until the next call.

        If nothing has changed, it returns the very same array as last time.
        """
        body = scene.body
        if not isinstance(body, Demonstration):
            self._player = None
        if not (isinstance(body, Mirror) and body.game):
            self._game = None
        if isinstance(body, Mirror):
            self._mirror(scene, body, frame)
        elif isinstance(body, LiveView):
            if self._needs_drawing(scene, body.image, body.countdown):
                self._show(body.image, flipped=False)
                self._finish_picture()
        elif isinstance(body, Demonstration) and (player := self._player_for(body.exercise)):
            picture = player.image_at(body.time_s)
            if self._needs_drawing(scene, picture, None):
                # The figure uses its right arm, which a mirror shows on the right.
                self._show(picture, flipped=body.side is Side.RIGHT)
                self._finish_picture()
        else:
            self._card(replace(scene, body=Backdrop.PICTURE) if isinstance(body, Demonstration) else scene)
        return self._shown

    def button_at(self, x_px: int, y_px: int) -> Button | None:
        """What a click there presses, on the screen last drawn. Any click wakes a sleeping coach."""
        return next((button for button, box in self._buttons.items() if box.holds(x_px, y_px)), None)

    def _mirror(self, scene: Scene, mirror: Mirror, frame: Frame | None) -> None:
        picture = frame.image if frame else self._camera_picture
        if mirror.game and not (self._game and self._game.shows == (mirror.score.exercise, mirror.game.day)):
            self._game = GamePainter(mirror.score.exercise, mirror.game.day)
        if self._needs_drawing(scene, picture, mirror.score):
            view = self._zoom.view(picture.shape[1], picture.shape[0], mirror.rest)
            self._show(picture[view.slices], flipped=True)
            window = self._canvas.region(self._window)
            markers = Markers(window, view)
            if self._game:
                self._game.draw_play(window, markers, mirror)
            markers.draw(mirror)
            self._finish_picture()
        self._camera_picture = picture

    def _player_for(self, exercise: str) -> DemonstrationPlayer | None:
        """The player of an exercise's demonstration, or None if it has none."""
        if not (self._player and self._player.exercise == exercise):
            self._player = DemonstrationPlayer(exercise) if demonstration_path(exercise).exists() else None
        return self._player

    def _card(self, scene: Scene) -> None:
        self._picture = None
        self._camera_picture = NO_PICTURE_YET
        if scene == self._drawn:
            if self._expected:  # drawing it anywhere fills the caches
                Painter(self._canvas.words, self._visual_side, keys=self._keys).draw(self._expected.pop())
            return
        if scene.body is Backdrop.DARK:
            self._canvas.fill(SCREEN, NIGHT.fill)
            self._buttons = {Button.GO: SCREEN}
            draw_night(self._canvas, COLUMNS[self._visual_side], scene)
        else:
            draw_card(self._canvas, self._page(scene, CARD_BUTTONS_PX, margin_px=20), scene)
        self._drawn = scene
        self.changed = SCREEN
        self._shown = self._canvas.image[:]

    def _needs_drawing(self, scene: Scene, picture: Image, score: Score | Countdown | None) -> bool:
        """Brings the surround up to date, and tells whether the picture within it is out of date."""
        size_px = picture.shape[1], picture.shape[0]
        surround = (replace(scene, body=Backdrop.PICTURE), score, size_px, self._game)
        if surround != self._drawn:
            area, score_first = self._page(scene, PICTURE_BUTTONS_PX), self._visual_side is VisualSide.LEFT
            if self._game and isinstance(scene.body, Mirror):
                self._outline = draw_caption(self._canvas, area, scene.title)
                self._window = self._game.draw_scenery(
                    self._canvas, self._outline, size_px, scene.body, score_first=score_first
                )
            else:
                self._window = draw_surround(
                    self._canvas, area, scene.title, size_px, score, score_first=score_first
                )
                self._outline = self._window
            self._canvas.round_off(self._outline, PAGE.fill)
            self.changed = SCREEN
        elif picture is self._picture:
            return False
        else:
            self.changed = self._window
        self._drawn = surround
        self._picture = picture
        return True

    def _show(self, picture: Image, *, flipped: bool) -> None:
        window = self._canvas.region(self._window)
        cv2.resize(picture, (self._window.width, self._window.height), window)
        if flipped:
            cv2.flip(window, 1, window)

    def _finish_picture(self) -> None:
        self._canvas.round_off(self._outline, PAGE.fill, within=self._window)
        self._shown = self._canvas.image[:]

    def _page(self, scene: Scene, buttons_px: int, margin_px: int = 0) -> Box:
        """Clears the screen, draws banner and buttons, and gives the room between them."""
        self._canvas.fill(SCREEN, PAGE.fill)
        area = draw_banner(self._canvas, COLUMNS[self._visual_side], scene)
        content, buttons, _ = area.rows(None, buttons_px, margin_px, gap=0)
        self._buttons = draw_buttons(self._canvas, buttons, scene, keys=self._keys)
        return content._replace(height=content.height - 12)
