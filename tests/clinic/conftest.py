import pytest

from tests.version_1 import unpack_fixtures, unpack_release


@pytest.fixture
def fixtures(tmp_path_factory):
    return unpack_fixtures(tmp_path_factory.mktemp("fixtures"))


@pytest.fixture(params=["fixtures", "release"])
def old(request, tmp_path_factory):
    """Each set of version-1 files in turn."""
    if request.param == "fixtures":
        return request.getfixturevalue("fixtures")
    return unpack_release(request.getfixturevalue("reference"), tmp_path_factory.mktemp("release"))
