import json
import os
from dataclasses import replace

import pytest
from simulated.clinic import CLINIC, OTHER
from simulated.histories import make_history, plan_for, store, write_history

from edge_coach.clinic.usb import setups
from edge_coach.clinic.usb.enrolment import is_enrolled, load_enrolment
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_in
from edge_coach.clinic.usb.receipts import received, uncovered
from edge_coach.coaching.messages import News
from edge_coach.plan.store import PlanStore
from edge_coach.records.database import read_records
from edge_coach.records.rows import VisitRow

NEW_KEYS = replace(CLINIC, serial="3c" * 8, passphrase="quite other words than the first")


def told(data, folder, **options):
    return [(each.message.phrase, each.message.detail) for each in take_in(data, folder, **options)]


def revision(data):
    return PlanStore(data).read().revision


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_free_device_takes_a_setup_file_and_overwrites_it(free, stick, tmp_path):
    os.link(CLINIC.save_setup(stick / "setup (2).json"), tmp_path / "its-sectors")
    assert told(free, stick) == [(News.ENROLLED, None)]
    assert PlanStore(free).read() == plan_for()
    assert load_enrolment(free).keys.plan == CLINIC.key("plan")
    assert (free / "enrolment.json").stat().st_mode & 0o077 == 0
    assert not list(stick.iterdir())
    assert set((tmp_path / "its-sectors").read_bytes()) == {0}


def test_copies_of_one_setup_file_all_go(free, stick):
    CLINIC.save_setup(stick / "setup.json")
    replace(CLINIC, set_up_at="2026-12-19T09:00:00Z").save_setup(stick / "SETUP (1).JSON.txt")
    assert told(free, stick) == [(News.ENROLLED, None)]
    assert not list(stick.iterdir())


def test_a_free_device_does_not_guess_between_two_patients(free, stick):
    CLINIC.save_setup(stick / "setup.json"), OTHER.save_setup(stick / "setup (1).json")
    (outcome,) = take_in(free, stick)
    assert "setup.json" in outcome.message.note and "setup (1).json" in outcome.message.note
    assert not is_enrolled(free) and len(list(stick.iterdir())) == 2


@pytest.mark.parametrize(
    "change", [{"keys": {}}, {"salt": "1"}, {"plan": None}, {"version": 2}, {"patient": "Z"}]
)
def test_a_faulty_setup_file_enrols_nobody(free, stick, change):
    edit(CLINIC.save_setup(stick / "setup.json"), **change)
    assert told(free, stick) == [(News.SETUP_REFUSED, None)]
    assert not is_enrolled(free) and not (free / "plan.yaml").exists()


def test_results_of_another_patient_keep_a_device_from_being_free(free, stick):
    write_history(free, 1, patient="Z-9")
    CLINIC.save_setup(stick / "setup.json")
    assert "holds results of Z-9" in take_in(free, stick)[0].text


def test_results_under_no_code_are_given_to_nobody_until_the_plan_names_them(free, stick):
    write_history(free, 1, patient=None)
    CLINIC.save_setup(stick / "setup.json")
    assert "results with no patient's code" in take_in(free, stick)[0].text
    assert not is_enrolled(free) and PlanStore(free).read().patient is None
    PlanStore(free).put(plan_for())
    assert told(free, stick) == [(News.ENROLLED, None)]


def test_a_setup_file_that_cannot_be_removed_is_pointed_out(free, stick, monkeypatch):
    def locked(_path):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(setups, "shred", locked)
    CLINIC.save_setup(stick / "setup.json")
    assert told(free, stick) == [(News.ENROLLED, None), (News.FILE_LEFT, None)]


def test_files_for_other_devices_are_left_alone_without_a_word(data, stick):
    OTHER.save_setup(stick / "setup.json"), OTHER.save_plan(stick / "plan.json", 9)
    CLINIC.save_setup(stick / "for the replacement.json"), OTHER.save_keys(stick / "new-keys.json")
    (stick / "holiday.json").write_bytes(b"\xff\xfe\x00")
    (stick / "folder.json").mkdir()
    before = {path: path.is_file() and path.read_bytes() for path in stick.iterdir()}
    assert told(data, stick) == []
    assert {path: path.is_file() and path.read_bytes() for path in stick.iterdir()} == before
    assert (revision(data), load_enrolment(data).enrolment) == (3, CLINIC.enrolment)


def test_new_keys_on_a_stick_are_not_taken_and_the_device_says_where_they_go(data, stick):
    path = NEW_KEYS.save_keys(stick / "new-keys.json")
    (outcome,) = take_in(data, stick)
    assert "onto the device's card" in outcome.message.note
    assert path.exists() and load_enrolment(data).enrolment == CLINIC.enrolment


def saved_at(hour, **changes):
    return replace(CLINIC, set_up_at=f"2026-12-19T{hour}:00:00Z", **changes)


@pytest.mark.parametrize("own_card", [False, True])
def test_a_setup_file_saved_again_corrects_the_arm_on_its_device(free, stick, own_card):
    saved_at(10).save_setup(stick / "setup.json", side="left")
    take_in(free, stick)
    saved_at(11).save_setup(stick / "setup.json", side="right")
    assert told(free, stick, own_card=own_card) == [(News.PLAN_TAKEN, News.ITS_NUMBER)]
    assert PlanStore(free).read().side == "right" and not list(stick.iterdir())


@pytest.mark.parametrize(
    ("clinic", "in_force"),
    [
        (saved_at(10), 1),
        (saved_at(12), 2),
        (saved_at(12, earlier=(CLINIC,)), 1),
        (saved_at(12, salt="77" * 16), 1),
    ],
    ids=["the one that was corrected", "after a newer plan", "a replacement's", "under other keys"],
)
def test_no_other_setup_file_changes_the_plan(free, stick, clinic, in_force):
    saved_at(11).save_setup(stick / "setup.json", in_force, side="left")
    take_in(free, stick)
    path = clinic.save_setup(stick / "setup.json", side="right")
    assert told(free, stick) == []
    assert PlanStore(free).read().side == "left" and path.exists()


def test_on_its_own_card_another_patients_setup_file_is_a_mistake(data, stick):
    OTHER.save_setup(stick / "setup.json")
    assert "already belongs to P-017" in take_in(data, stick, own_card=True)[0].text


def test_links_and_pipes_are_never_opened(free, stick, tmp_path):
    elsewhere = CLINIC.save_setup(tmp_path / "elsewhere.json")
    (stick / "setup.json").symlink_to(elsewhere)
    os.mkfifo(stick / "plan.json")
    assert told(free, stick) == [] and elsewhere.exists()


def test_the_highest_of_several_plans_is_taken_and_is_no_news_next_time(data, stick):
    for name, number in {"plan.json": 2, "plan (1).json": 12, "plan (2).json": 4, "plan-2.json": 12}.items():
        CLINIC.save_plan(stick / name, number, phones={"emergency": "000"})
    (outcome,) = take_in(data, stick)
    assert (outcome.message.phrase, outcome.message.note) == (News.PLAN_TAKEN, "12")
    assert PlanStore(data).read() == plan_for(revision=12, phones={"emergency": "000"})
    assert told(data, stick) == []


@pytest.mark.parametrize(
    ("number", "changes", "why"),
    [
        (2, {}, News.PLAN_NOT_NEWER),
        (3, {"side": "right"}, News.PLAN_NOT_NEWER),
        (4, {"patient": OTHER.patient}, News.FILE_MISTAKE),
        (4, {"side": None}, News.FILE_MISTAKE),
        (4, {"exercises": [{"name": "cup", "sets": 99}]}, News.FILE_MISTAKE),
    ],
)
def test_an_authentic_plan_can_still_be_refused(data, stick, number, changes, why):
    CLINIC.save_plan(stick / "plan.json", number, **changes)
    assert told(data, stick) == [(News.PLAN_KEPT, why)]
    assert PlanStore(data).read() == plan_for(revision=3)


def test_two_different_plans_of_one_revision_are_both_refused(data, stick):
    CLINIC.save_plan(stick / "plan.json", 4), CLINIC.save_plan(stick / "plan (1).json", 4, side="right")
    assert told(data, stick) == [(News.PLAN_KEPT, News.TOO_MANY_FILES)]


def test_another_patients_plan_is_refused_even_with_this_ones_label(data, stick):
    edit(OTHER.save_plan(stick / "plan.json", 4, patient=CLINIC.patient), enrolment=CLINIC.enrolment)
    assert told(data, stick) == [(News.PLAN_KEPT, News.FILE_CHANGED)]


def test_a_plan_changed_or_cut_anywhere_is_refused(data, stick):
    path = CLINIC.save_plan(stick / "plan.json", 4)
    whole = path.read_bytes()
    for place in range(whole.index(b'"sealed"'), len(whole) - 8, 13):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (flipped, whole[:place]):
            path.write_bytes(damaged)
            assert told(data, stick) == [(News.PLAN_KEPT, News.FILE_CHANGED)]
    assert revision(data) == 3


@pytest.mark.parametrize("content", [b"", bytes(700)])
def test_a_plan_that_never_reached_the_stick_is_pointed_out(data, stick, content):
    for name in ("Plan (1).json", "planets.json"):
        (stick / name).write_bytes(content)
    assert told(data, stick) == [(News.PLAN_KEPT, News.FILE_CHANGED)]


def test_a_damaged_plan_with_an_unreadable_name_does_not_hold_back_a_good_one(data, stick):
    edit(CLINIC.save_plan(stick / os.fsdecode(b"pl\xe4n.json"), 5), sealed="AAAA")
    CLINIC.save_plan(stick / "plan.json", 4)
    refusal, _ = take_in(data, stick)
    assert refusal.message.note.startswith("pl?n.json: it is damaged") and revision(data) == 4


def test_oversized_and_deeply_nested_files_are_refused(data, stick):
    edit(CLINIC.save_plan(stick / "large.json", 4), padding="x" * 1_000_000)
    CLINIC.save_plan(stick / "swollen.json", 4, padding="x" * 1_000_000)
    (stick / "deep.json").write_text('{"format": "edge-coach-plan", "a": ' + "[" * 100_000)
    assert [phrase for phrase, _ in told(data, stick)] == [News.PLAN_KEPT] * 3


def test_a_receipt_covers_what_was_opened_and_an_export_alone_nothing(data, stick):
    exported = export(data, stick)
    assert len(list(uncovered(data))) > 150
    CLINIC.save_receipt(stick / "receipt.json", exported)
    assert told(data, stick) == [(News.RECEIPT_TAKEN, News.RECEIPT_WHOLE)]
    assert list(uncovered(data)) == [] and told(data, stick) == []
    store(data, later := make_history(1, seed=5))
    assert {row.id for row in uncovered(data)} == {r.id for r in later if r.table not in ("health", "traces")}


def test_a_visit_that_went_on_after_the_export_is_not_covered(data, stick):
    with read_records(data) as database:
        visit = database.latest(VisitRow)
    store(data, [visit.model_copy(update={"ended": False})])
    CLINIC.save_receipt(stick / "receipt.json", export(data, stick))
    store(data, [visit])
    assert told(data, stick) == [(News.RECEIPT_TAKEN, News.RECEIPT_PARTIAL)]
    assert list(uncovered(data)) == [visit]


def test_a_plan_cannot_pass_for_a_receipt(data, stick):
    edit(CLINIC.save_plan(stick / "receipt.json", 4), format="edge-coach-receipt")
    assert told(data, stick) == [(News.RECEIPT_REFUSED, None)] and not received(data)


def test_new_keys_keep_the_results_and_void_the_old_plans_and_receipts(data, stick):
    before = CLINIC.open(first := export(data, stick))
    CLINIC.save_receipt(stick / "receipt.json", first)
    take_in(data, stick)
    CLINIC.save_plan(stick / "plan.json", 4), NEW_KEYS.save_keys(stick / "new-keys.json")
    assert told(data, stick, own_card=True) == [(News.KEYS_REPLACED, None)]
    after = NEW_KEYS.open(export(data, stick))
    assert (after["tables"], after["plan"]) == (before["tables"], before["plan"])
    assert not received(data) and not (stick / "new-keys.json").exists()


def test_new_keys_replace_damaged_ones_but_only_for_the_same_patient(data, stick):
    OTHER.save_keys(stick / "new-keys.json")
    assert told(data, stick, own_card=True) == [(News.SETUP_REFUSED, None)]
    (data / "enrolment.json").write_text("{")
    NEW_KEYS.save_keys(stick / "new-keys.json")
    assert told(data, stick, own_card=True) == [(News.KEYS_REPLACED, None)]
