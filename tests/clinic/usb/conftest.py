import pytest
from simulated.clinic import CLINIC
from simulated.histories import write_history

from edge_coach.clinic.usb.intake import take_setup


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


@pytest.fixture
def free(tmp_path):
    return tmp_path / "free"


@pytest.fixture
def data(tmp_path):
    """An enrolled device on plan 3, with a few days of results."""
    write_history(tmp_path / "data", days=3)
    take_setup(tmp_path / "data", CLINIC.save_setup(tmp_path / "setup.json", revision=3))
    return tmp_path / "data"
