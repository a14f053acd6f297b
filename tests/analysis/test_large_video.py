import numpy as np
import pytest

from edge_coach.analysis import Recording, analyze, source
from edge_coach.app.playback import DEMO_CLIP


def test_a_video_that_is_tracked_halved_still_gives_its_own_pixels(tmp_path, monkeypatch):
    def shoulders_px(enough_px):
        monkeypatch.setattr(source, "WORKING_SIZE_PX", enough_px)
        analyze(Recording(DEMO_CLIP, "cup", "right", to_s=0.2), tmp_path)
        last = np.genfromtxt(tmp_path / "frames.csv", delimiter=",", names=True)[-1]
        return [last[f"{side}_shoulder_{axis}"] for side in ("left", "right") for axis in "xy"]

    halved, whole = shoulders_px(120), shoulders_px(480)
    assert halved != whole
    assert halved == pytest.approx(whole, abs=5)
