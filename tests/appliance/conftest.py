import sys

import pytest
from simulated.card import Card

from edge_coach.appliance.provision.wifi import ZONES
from tests.conftest import skip_outside_ci

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


@pytest.fixture(scope="package", autouse=True)
def time_zones():
    if not (ZONES / "zone.tab").exists():
        skip_outside_ci("needs the system's tzdata")


@pytest.fixture
def card(tmp_path):
    return Card(tmp_path)
