import numpy as np
import pytest

from edge_coach.screens.overlay import Overlay

MASK = np.pad(np.arange(10, 250, 20, dtype=np.uint8).reshape(3, 4), ((1, 0), (2, 0)))


@pytest.mark.parametrize("opacity", [1, 0.4])
@pytest.mark.parametrize(("x", "y"), [(1, 1), (-4, -2), (5, 4), (-9, 0), (0, 20)])
def test_an_overlay_is_blended_by_its_mask_and_cut_at_the_edges(x, y, opacity):
    image, cover = np.full((6, 8, 3), 100, np.uint8), np.zeros((66, 68, 1))
    cover[30 + y : 34 + y, 30 + x : 36 + x, 0] = opacity * (MASK / 255)
    Overlay.of_mask(MASK, (0, 100, 255)).lay(image, x, y, opacity)
    assert image == pytest.approx(100 + cover[30:36, 30:38] * (-100, 0, 155), abs=1.5)


def test_an_empty_mask_changes_nothing():
    image = np.full((6, 8, 3), 100, np.uint8)
    Overlay.of_mask(np.zeros_like(MASK), (0, 0, 0)).lay(image)
    assert (image == 100).all()
