import pytest
from simulated.clinic import CLINIC

from edge_coach.appliance.provision.boot import provision
from edge_coach.coaching.signals import Button
from edge_coach.devices.profile import Profile
from edge_coach.records.rows import RepetitionRow, VisitRow
from tests.app.home import Home


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = Home(tmp_path, monkeypatch)
    (home.folder / "plan.yaml").unlink()
    yield home
    home.switch_off()


def test_it_says_so_and_can_be_tried_with_nothing_saved(home):
    home.switch_on()
    assert next(home.steps).speak == "no_patient"
    for title, button in (("use_right_arm", Button.GO), ("use_left_arm", Button.STOP)):
        home.presses.append(button)
        home.until(lambda step, title=title: step.scene.title == title)
    assert home.until_count(1).scene.trying
    assert home.rows(VisitRow) == home.rows(RepetitionRow) == []


def test_the_red_button_sends_it_to_sleep(home):
    home.switch_on()
    home.presses.append(Button.STOP)
    assert next(home.steps).scene.title == "asleep"


def test_a_laptop_keeps_its_default_plan(home):
    home.profile = Profile(pose=home.profile.pose)
    home.switch_on()
    assert next(home.steps).speak == "welcome"


def test_a_patient_enrolled_meanwhile_is_welcomed(home):
    home.switch_on()
    assert next(home.steps).speak == "no_patient"
    (boot := home.root / "boot").mkdir()
    CLINIC.save_setup(boot / "setup.json")
    provision(boot, home.folder, home.root)
    home.loop.parts.mailbox.check()
    home.until(lambda step: step.speak == "welcome")
    assert "enrolled" in home.said
