import pytest

from tests.coaching.story import ScriptedPosture


@pytest.fixture(autouse=True)
def scripted_posture(monkeypatch):
    monkeypatch.setattr("edge_coach.coaching.sets.calibration.Assessor", ScriptedPosture)
