"""Blends soft-edged drawings onto a picture. One that is made once is far quicker to lay than to draw."""

from typing import NamedTuple

import cv2

from edge_coach.body import Image
from edge_coach.screens.theme import Colour


class Overlay(NamedTuple):
    """A drawing, cut down to the part that is not clear."""

    keep: Image  # how much shows of what is behind, out of 255
    paint: Image  # what is then added
    left: int  # these two are from the place that it is laid at
    top: int

    @classmethod
    def of_mask(cls, mask: Image, colour: Colour) -> "Overlay":
        part, left, top = _not_clear(mask)
        paint = cv2.merge([cv2.convertScaleAbs(mask[part], alpha=level / 255) for level in colour])
        return cls(cv2.cvtColor(255 - mask[part], cv2.COLOR_GRAY2BGR), paint, left, top)

    @classmethod
    def of_sprite(cls, sprite: Image) -> "Overlay":
        """Makes one from a square BGRA picture with premultiplied colours, to be laid by its centre."""
        alpha, half_px = cv2.extractChannel(sprite, 3), len(sprite) // 2
        part, left, top = _not_clear(alpha)
        keep = cv2.cvtColor(255 - alpha[part], cv2.COLOR_GRAY2BGR)
        return cls(keep, cv2.cvtColor(sprite[part], cv2.COLOR_BGRA2BGR), left - half_px, top - half_px)

    @classmethod
    def of_drawing(cls, on_black: Image, on_white: Image, left: int = 0, top: int = 0) -> "Overlay":
        """Makes one from a drawing on two grounds. Their difference is what shows of any ground."""
        return cls(cv2.subtract(on_white, on_black), on_black, left, top)

    def lay(self, image: Image, x: int = 0, y: int = 0, opacity: float = 1.0) -> None:
        """Blends it onto a picture, leaving out whatever falls off."""
        keep, paint = self.keep, self.paint
        left, top, (height, width, _) = x + self.left, y + self.top, keep.shape
        region = image[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if not region.size:
            return
        if region.shape != keep.shape:
            row, column = max(-top, 0), max(-left, 0)
            part = slice(row, row + region.shape[0]), slice(column, column + region.shape[1])
            keep, paint = keep[part], paint[part]
        if opacity < 1:
            covered = cv2.add(cv2.multiply(region, keep, scale=1 / 255), paint)
            cv2.addWeighted(covered, opacity, region, 1 - opacity, 0, region)
        else:
            cv2.add(cv2.multiply(region, keep, region, 1 / 255), paint, region)


def _not_clear(mask: Image) -> tuple[tuple[slice, slice], int, int]:
    """Gives the rows and columns in use, and the first column and row. An empty mask keeps one pixel."""
    left, top, width, height = cv2.boundingRect(mask)
    return (slice(top, top + max(height, 1)), slice(left, left + max(width, 1))), left, top
