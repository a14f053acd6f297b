import pytest

from edge_coach.pose.tracker import open_tracker
from edge_coach.terms import PoseModel


@pytest.fixture(params=PoseModel)
def tracker(request):
    if request.param is PoseModel.MOVENET:
        request.getfixturevalue("reference")  # PyPI does not have this model
    return open_tracker(request.param)
