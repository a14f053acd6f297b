import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_coach.coaching.signals import Button
from edge_coach.devices.debounce import Debouncer

GO = Button.GO
STOP = Button.STOP


def presses_of(*edges_s, looks_s=(60,)):
    """Returns the presses from edges that go down, up, down..."""
    debouncer, presses = Debouncer(), []
    moments = [(time_s, index % 2 == 0) for index, time_s in enumerate(edges_s)]
    for time_s, down in sorted([*moments, *((each, None) for each in looks_s)], key=lambda each: each[0]):
        if down is None:
            presses += debouncer.presses(time_s)
        else:
            debouncer.edge(GO, down, time_s)
    return len(presses)


@pytest.mark.parametrize(
    ("edges_s", "count"),
    [
        pytest.param((1, 1.1), 1, id="clean"),
        pytest.param((1, 1.002, 1.004, 1.005, 1.007, 1.2, 1.203, 1.204), 1, id="bouncing"),
        pytest.param((1, 9, 9.002, 9.004), 1, id="slow, with a bouncing release"),
        pytest.param((1, 1.1, 1.3, 1.4), 1, id="double"),
        pytest.param((1, 1.1, 1.3, 5), 1, id="double, the second held"),
        pytest.param((1, 1.001), 0, id="interference"),
        pytest.param((1, 1.1, 1.6, 1.7), 2, id="two meant"),
        pytest.param((1, 1.1, 1.3, 1.4, 1.6, 1.7), 2, id="an ignored press does not swallow the next"),
    ],
)
def test_presses_are_counted_as_they_were_meant(edges_s, count):
    assert presses_of(*edges_s) == count


def test_a_press_counts_before_it_is_let_go():
    assert presses_of(1, looks_s=[1.05]) == 1


def test_stop_is_heard_while_go_is_leant_on():
    debouncer = Debouncer()
    debouncer.edge(GO, True, 1)
    debouncer.edge(STOP, True, 1.1)
    assert debouncer.presses(1.2) == [GO, STOP]


@pytest.mark.parametrize(
    ("stop_up_s", "go_down_s", "heard"),
    [
        pytest.param(1.2, 1.12, [STOP], id="one hand on both"),
        pytest.param(1.1, 1.3, [STOP], id="sliding off onto go"),
        pytest.param(3, 2.5, [STOP], id="a slow hand"),
        pytest.param(1.1, 1.6, [STOP, GO], id="both meant"),
        pytest.param(60, 5, [STOP, GO], id="stop is stuck"),
    ],
)
def test_go_is_not_heard_as_part_of_a_press_of_stop(stop_up_s, go_down_s, heard):
    debouncer = Debouncer()
    edges = [(STOP, True, 1), (STOP, False, stop_up_s), (GO, True, go_down_s), (GO, False, go_down_s + 1)]
    for edge in sorted(edges, key=lambda each: each[2]):
        debouncer.edge(*edge)
    assert debouncer.presses(61) == heard


@given(st.sets(st.integers(0, 3000), max_size=20), st.lists(st.floats(0, 3), max_size=20))
def test_the_count_does_not_depend_on_how_often_the_loop_looks(edges_ms, looks_s):
    edges_s = sorted(each / 1000 for each in edges_ms)
    assert presses_of(*edges_s, looks_s=[*looks_s, 60]) == presses_of(*edges_s)
