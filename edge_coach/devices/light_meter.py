"""Tells from the camera's picture whether the room is too dark."""

from edge_coach.body import Frame, Image

DARK_LEVEL = 30  # of 255
LIT_LEVEL = 40  # between the two, the verdict stands
SETTLE_S = 3.0  # a camera starts dark, and a passer-by may cover it


def brightness(image: Image) -> float:
    return float(image[::16, ::16].mean())


class LightMeter:
    def __init__(self) -> None:
        self.dark = False
        self._dim_since_s: float | None = None

    def measure(self, frame: Frame | None) -> None:
        """Updates `dark` from a frame. None is a camera that is off."""
        if frame is None or brightness(frame.image) >= (LIT_LEVEL if self.dark else DARK_LEVEL):
            self.dark = False
            self._dim_since_s = None
        elif self._dim_since_s is None:
            self._dim_since_s = frame.time_s
        else:
            self.dark = frame.time_s - self._dim_since_s >= SETTLE_S
