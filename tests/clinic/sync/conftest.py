import shutil

import pytest
from simulated.fhir_server import DEFINITIONS, INSTALL, running_server
from simulated.histories import plan_for

from edge_coach.clinic.sync.settings import SyncSettings
from edge_coach.clinic.sync.upload import synchronise
from tests.conftest import skip_outside_ci
from tests.records.story import Story


class Home(Story):
    """A device that can also sync, on the story's clock."""

    def __init__(self, folder, url):
        super().__init__(folder)
        self.recorder.writer.settle()  # a test that writes its own rows must not race to make the database
        self.choices = {"url": url}

    @property
    def settings(self):
        return SyncSettings(**self.choices)

    def visit(self, repetitions=1, patient="P-017", reason=None):
        self.begin(plan_for(patient))
        for number in range(1, repetitions + 1):
            self.repeat(number)
        self.end(reason)

    def sync(self, retry=False, **choices):
        self.choices |= choices
        self.recorder.writer.settle()
        return synchronise(self.folder, self.settings, lambda: self.stamp, retry=retry)


@pytest.fixture(scope="session")
def shared_server():
    if not (shutil.which("node") and DEFINITIONS.exists()):
        skip_outside_ci(f"needs Node.js and `{INSTALL}`")
    with running_server() as server:
        yield server


@pytest.fixture
def server(shared_server):
    shared_server.call("reset")
    return shared_server


@pytest.fixture
def home(tmp_path, server):
    home = Home(tmp_path, server.url)
    yield home
    home.recorder.close()
