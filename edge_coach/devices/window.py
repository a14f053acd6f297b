"""A desktop's window, keyboard, mouse and sound, through pygame-ce."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf

from edge_coach.body import Frame
from edge_coach.coaching.signals import Button, Notice
from edge_coach.devices.debounce import Debouncer
from edge_coach.devices.protocols import RETRY_S, WHOLE, Part, Utterance
from edge_coach.devices.quiet import silence_sound_libraries
from edge_coach.errors import CoachError
from edge_coach.speech.sounds import SAMPLE_RATE_HZ

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would go to stdout, ahead of any JSON
import pygame

OPENING_SIZE = (1280, 720)
OFFSCREEN_DRIVER = "offscreen"  # SDL falls back on it without a word
BUTTONS = {
    pygame.K_RETURN: Button.GO,
    pygame.K_KP_ENTER: Button.GO,
    pygame.K_SPACE: Button.GO,
    pygame.K_ESCAPE: Button.STOP,
    pygame.K_BACKSPACE: Button.STOP,
}


class Window:
    fault = None

    def __init__(self) -> None:
        self.closed = False
        self.button_at: Callable[[int, int], Button | None] = lambda x_px, y_px: None  # in the picture
        self._debouncer = Debouncer(contact_s=0)
        self._picture = pygame.Rect((0, 0), OPENING_SIZE)
        self._place = self._picture
        self._clicked: Button | None = None
        try:
            pygame.display.init()
            if pygame.display.get_driver() == OFFSCREEN_DRIVER:
                raise pygame.error("there is no desktop")
            self._window = pygame.Window("Edge Coach", OPENING_SIZE, resizable=True)
        except pygame.error as error:
            remedy = "Run it on a desktop, add --headless, or give a Pi's profile with --config"
            raise CoachError("The window", f"it cannot be opened ({error})", remedy) from error

    def show(self, frame: Frame, changed: Part = WHOLE) -> None:
        picture = pygame.image.frombuffer(
            frame.image.data, (frame.image.shape[1], frame.image.shape[0]), "BGR"
        )
        screen = self._window.get_surface()
        self._picture = picture.get_rect()
        self._place = self._picture.fit(screen.get_rect())
        if screen.size != picture.size:
            screen.fill("black")
            picture = pygame.transform.smoothscale(picture, self._place.size)
        screen.blit(picture, self._place)
        self._window.flip()

    def presses(self) -> list[Button]:
        now_s = time.monotonic()
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.closed = True
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in BUTTONS:
                self._debouncer.edge(BUTTONS[event.key], event.type == pygame.KEYDOWN, now_s)
            elif (
                event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
                and event.button == pygame.BUTTON_LEFT
            ):
                self._click(event.pos, event.type == pygame.MOUSEBUTTONDOWN, now_s)
        return self._debouncer.presses(now_s)

    def close(self) -> None:
        self._window.destroy()
        pygame.display.quit()

    def _click(self, position: tuple[int, int], down: bool, now_s: float) -> None:
        if down:
            scale = self._picture.width / max(self._place.width, 1)
            x_px, y_px = (pygame.Vector2(position) - self._place.topleft) * scale
            self._clicked = self.button_at(round(x_px), round(y_px))
        if self._clicked:
            self._debouncer.edge(self._clicked, down, now_s)


class DesktopSpeaker:
    """Plays sounds through pygame's mixer. Without a sound device it tries again at each cue."""

    def __init__(self) -> None:
        self.fault: Notice | None = None
        self.output: str | None = None
        self._try_again_s = -inf
        silence_sound_libraries()
        self._thread = ThreadPoolExecutor(1, "speaker")
        self._thread.submit(self._open)

    def play(self, utterance: Utterance) -> None:
        self._thread.submit(self._play, utterance)

    def hush(self) -> None:
        self._thread.submit(self._stop)

    def close(self) -> None:
        self._thread.shutdown()
        pygame.mixer.quit()

    def _open(self) -> bool:
        if not pygame.mixer.get_init() and time.monotonic() >= self._try_again_s:
            self._try_again_s = time.monotonic() + RETRY_S
            try:
                pygame.mixer.init(SAMPLE_RATE_HZ, size=-16, channels=1, allowedchanges=0)
                self.fault = None
            except pygame.error:
                self.fault = Notice.SPEAKER_MISSING
        self.output = None if self.fault else "the computer's own sound"
        return self.fault is None

    def _play(self, utterance: Utterance) -> None:
        if self._open():
            pygame.mixer.Channel(0).play(pygame.mixer.Sound(buffer=utterance().tobytes()))

    def _stop(self) -> None:
        if self.fault is None:
            pygame.mixer.stop()
