from importlib.resources import files
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_coach.assessment.posture import Thresholds
from edge_coach.errors import CoachError
from edge_coach.plan.model import Limits, Plan, default_plan
from edge_coach.plan.store import PlanStore
from edge_coach.plan.yaml_file import parse_yaml, read_yaml
from edge_coach.terms import Side, View

EXAMPLE = (files("edge_coach.firmware_configs") / "plans/example.yaml").read_text()
CUP = "exercises:\n  - name: cup\n"


def parse(text, encoding="utf-8"):
    return parse_yaml(text.encode(encoding), Plan, "plan.yaml")


def test_the_example_shows_every_setting_and_survives_storage():
    plan = parse(EXAMPLE)
    assert plan.model_fields_set == set(Plan.model_fields) - {"version"}
    assert Plan.model_validate_json(plan.model_dump_json()) == plan


def test_the_default_plan_begins_with_ten_cups_and_needs_one_chair_position():
    plan = default_plan()
    assert (plan.exercises[0].name, plan.exercises[0].repetitions, plan.side) == ("cup", 10, None)
    assert {plan.setup(each, Side.LEFT).view for each in plan.exercises} == {View.FRONT}


def test_an_exercises_thresholds_win_over_the_plans_and_those_over_the_defaults():
    plan = parse(CUP + "    thresholds: {forward_deg: 12}\nthresholds: {forward_deg: 5, tilt_deg: 4}")
    assert plan.setup(plan.exercises[0], Side.LEFT).thresholds == Thresholds(forward_deg=12, tilt_deg=4)


def test_the_therapist_can_set_every_threshold():
    assert list(Limits.model_fields) == list(vars(Thresholds()))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("  ", "\t"),
        (": ", ":\N{NO-BREAK SPACE}"),
        ("side: left", "Side:LEFT"),
        ("forward_reach", "Forward reach"),
        ("rest_s", "Rest-S"),
        ("2.5", "2,5"),
        ("70", "70%"),
        ("Mon, Tue, Wed, Fri, Sat", "[monday, Tues, WED, Fri., sa]"),
        ("Mon, Tue, Wed, Fri, Sat", "Mon - Wed; Friday and Saturday"),
        ("patient:", "---\n\n\npatient:"),
    ],
)
def test_a_plan_as_people_type_it_is_the_same_plan(old, new):
    assert parse(EXAMPLE.replace(old, new)) == parse(EXAMPLE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plan_as_notepad_saves_it_is_the_same_plan(encoding):
    assert parse("# Café\n" + EXAMPLE, encoding) == parse(EXAMPLE)


def test_short_forms():
    plan = parse("exercises: cup, side raise\nside:\ndays: Sat to Mon\nvisual_side: Center")
    assert [each.name for each in plan.exercises] == ["cup", "side_raise"]
    assert (plan.side, plan.days, plan.visual_side) == (None, ("saturday", "sunday", "monday"), "centre")


def test_a_phone_number_keeps_its_zeros():
    assert parse(CUP + "phones: {emergency: 000}").phones.emergency == "000"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (CUP + "side: lft", 3, "side cannot be 'lft'. Choose 'left' or 'right'"),
        (CUP + "sied: left", 3, "no setting 'sied' here. Write side"),
        (CUP + "    repetition: 3", 3, "Write repetitions"),
        (CUP + "    sets: 11", 3, "Use 10 or less"),
        (CUP + "    sets: two", 3, "Write a whole number"),
        (CUP + "    thresholds:\n      elevation_cm: 0", 4, "Use 0.5 or more"),
        (CUP + "    thresholds:\n      elevation: 2", 4, "Write elevation_cm"),
        (CUP + "thresholds: {elevation_cm: 2,5}", 3, "no setting '5'"),
        (CUP + "thresholds: {elevation_cm: nan}", 3, "Write a number"),
        (CUP + "  - name: cupp", 3, "Choose one of cane, cup"),
        (CUP + "  - sets: 2", 3, "name is missing"),
        (CUP + "   sets: 2", 3, "line it up"),
        (CUP + 'side: "left\npace: slow', 3, "layout is broken"),
        (CUP + "side: left\nSide: right", 4, "given twice"),
        (CUP + "days: Mon, T", 3, "days cannot be 't'"),
        (CUP + "phones:\n  therapist: ask at the desk", 4, "only the number"),
        (CUP + "language: xx", 3, "Choose one of en"),
        (CUP + "version: 2", 3, "Use 1 or less"),
        (CUP + "---\nside: left", 4, "second document"),
        (CUP + "side: &a left\npace: *a", 4, "in full"),
        ("side: left", 1, "exercises is missing"),
        ("exercises: []", 1, "List at least 1"),
        pytest.param("[" * 30_000, 1, "nested too deeply", id="nested"),
    ],
)
def test_a_mistake_is_named_by_line_with_its_remedy(text, line, words):
    with pytest.raises(CoachError, match=words) as refusal:
        parse(text)
    assert refusal.value.subject == f"plan.yaml, line {line}"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "cannot be read"),
        (b"", "no settings"),
        (b"PK\x03\x04", "not plain text"),
        (b"#" * 70_000, "over 64 kB"),
    ],
    ids=["missing", "empty", "binary", "huge"],
)
def test_a_file_that_is_no_plan_is_refused(tmp_path, content, words):
    path = tmp_path / "plan.yaml"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(CoachError, match=words):
        read_yaml(path, Plan)


@given(st.lists(st.tuples(st.integers(0, len(EXAMPLE)), st.sampled_from("\n :-[]{}#'*,x9")), max_size=4))
def test_any_slip_of_the_finger_gives_a_plan_or_a_line_to_look_at(slips):
    text = EXAMPLE
    for place, letter in slips:
        text = text[:place] + letter + text[place + 1 :]
    try:
        assert parse(text).exercises
    except CoachError as refusal:
        assert "line" in refusal.subject


@pytest.mark.parametrize("ceilings", [{"max_sets": 5, "max_repetitions": 30}, {"max_repetitions": 13}, {}])
def test_the_dose_grows_by_small_steps_to_its_ceiling_and_no_further(ceilings):
    prescription = Plan(exercises=[{"name": "cup", "sets": 2, "repetitions": 10} | ceilings]).exercises[0]
    doses = [prescription.dose(step) for step in range(40)]
    assert (doses[0], doses[-1]) == (
        (2, 10),
        (ceilings.get("max_sets", 2), ceilings.get("max_repetitions", 10)),
    )
    assert all(1 <= later.total / earlier.total <= 1.2 for earlier, later in pairwise(doses))
    assert max(dose.repetitions for dose in doses) == doses[-1].repetitions


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (CUP + "    max_sets: 1\n", "Make max_sets 2 or more"),
        ("exercises: [{name: table push, view: front}]", "table_push cannot be seen from there"),
        (CUP + f"goal: {'x' * 81}\n", "Use up to 80 characters"),
    ],
)
def test_a_low_ceiling_a_blind_view_and_a_long_goal_are_refused(text, remedy):
    with pytest.raises(CoachError, match=remedy):
        parse(text)


def test_a_message_is_one_line():
    assert parse(CUP + "message: |\n  Well done.\n  See you  soon.\n").message == "Well done. See you soon."


@pytest.mark.parametrize(("name", "ceiling"), [("severe", 150), ("moderate", 300), ("mild", 300)])
def test_a_starting_plan_grows_to_a_useful_dose_from_one_chair_position(name, ceiling):
    plan = parse((files("edge_coach.firmware_configs") / f"plans/{name}.yaml").read_text())
    unaided = [each for each in plan.exercises if not plan.setup(each, Side.LEFT).exercise.two_handed]
    assert 50 <= sum(each.dose(0).total for each in unaided) <= 100
    assert sum(each.ceiling.total for each in plan.exercises) >= ceiling
    assert {plan.setup(each, Side.LEFT).view for each in plan.exercises} == {View.FRONT}
    assert "reach_test" in plan.check_ups


@pytest.mark.parametrize(
    "days", ["mon" + " " * 60_000 + "fri", "mon," * 15_000, "[" + "mon," * 15_000 + "]"], ids=len
)
def test_days_of_any_great_length_are_refused_for_their_length(days):
    with pytest.raises(CoachError, match=r"line 2: .*(up to 200 characters|over 1,000 values)"):
        parse_yaml(f"exercises: cup\ndays: {days}".encode(), Plan, "plan.yaml")


@pytest.mark.parametrize("swapped", ["patient: Q-2\nexercises: [cane]", "exercises: [cane]"])
def test_another_patients_plan_is_not_followed_until_it_is_accepted(tmp_path, swapped):
    (store := PlanStore(tmp_path)).put(own := Plan(patient="P-1", exercises=["cup"]))
    store.path.write_text(swapped)
    assert store.current() == PlanStore(tmp_path).current() == own
    assert "not for P-1" in str(store.refusal)
    store.accept_patient()
    assert (store.current().exercises[0].name, store.refusal) == ("cane", None)
