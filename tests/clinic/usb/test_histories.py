"""One patient on two devices, and exports that are damaged or put away."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from simulated.clinic import CLINIC, OTHER, PASSPHRASE
from simulated.histories import LAST_DAY, make_history, store

from edge_coach.clinic.contents import gather
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.export_file import ExportFile
from edge_coach.clinic.usb.intake import take_in, take_setup
from edge_coach.clinic.usb.receipts import uncovered
from edge_coach.coaching.events import Reason
from edge_coach.coaching.messages import News
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore
from edge_coach.records.database import RESULT_KINDS
from edge_coach.records.rows import RepetitionRow, SessionRow, VisitRow
from tests.clinic.usb.exports import open_export, restore_export
from tests.clinic.usb.test_commands import command, lines_of
from tests.clinic.usb.test_intake import told

REPLACEMENT = replace(CLINIC, set_up_at="2026-12-19T09:00:00Z", earlier=(CLINIC,))


def live(data, day, *, dated=True):
    """Adds a visit so many days after the last of `data`, and gives its id."""
    rows = make_history(1, seed=100 + day, last_day=LAST_DAY + timedelta(day))
    store(data, [row.model_copy(update={"sequence": 0, "clock_trusted": dated}) for row in rows])
    return next(row.id for row in rows if isinstance(row, VisitRow))


def visits_of(contents):
    return [row.id for row in contents.tables[VisitRow]]


def replace_device(new, stick, clinic=REPLACEMENT):
    clinic.save_setup(stick / "setup.json")
    return told(new, stick)


def test_two_histories_are_one_by_date_in_open_and_on_the_next_replacement(data, free, stick, tmp_path):
    shared = visits_of(gather(data))
    export(data, stick)
    replace_device(free, stick)
    later = [live(device, day) for day, device in enumerate([data, free, data, data, free], 1)]
    export(data, stick), export(free, stick)
    assert "P-017: 8 visits" in command("open", stick, "--out", tmp_path / "out").stdout
    assert [line["id"] for line in lines_of(tmp_path / "out/visits.csv")] == shared + later
    assert replace_device(tmp_path / "third", stick) == [(News.ENROLLED, News.RESULTS_RESTORED)]
    assert visits_of(gather(tmp_path / "third")) == shared + later


@pytest.mark.parametrize("dated", [(True, False), (False, True), (False, False)])
def test_what_has_no_date_stays_before_or_after_the_replacement(data, free, stick, dated):
    export(data, stick)
    replace_device(free, stick)
    later = [live(data, 1, dated=dated[0]), live(data, 2, dated=dated[0]), live(free, 3, dated=dated[1])]
    export(data, stick)
    assert told(free, stick) == [(News.RESULTS_RESTORED, None)]
    assert visits_of(gather(free))[3:] == later


def test_the_finished_state_of_a_visit_beats_the_replacements_interrupted_one(data, free, stick):
    visit, session = (gather(data).tables[kind][-1] for kind in (VisitRow, SessionRow))
    cut = [
        visit.model_copy(update={"duration_s": 5}),
        session.model_copy(update={"stop_reason": Reason.STOPPED}),
    ]
    store(data, cut)
    restore_export(free, export(data, stick))
    store(free, [cut[0].model_copy(update={"stop_reason": Reason.INTERRUPTED})])
    store(data, final := [visit, session.model_copy(update={"stop_reason": Reason.PAIN})])
    export(data, stick), export(free, stick)
    take_in(free, stick)
    for contents in (open_export(stick, PASSPHRASE), gather(free)):
        assert [contents.tables[kind][-1] for kind in (VisitRow, SessionRow)] == final


def test_a_replacement_restores_the_exports_of_earlier_keys_but_not_their_plan(data, free, stick):
    export(data, stick)
    replace_device(free, stick, replace(REPLACEMENT, serial="3c" * 8))
    assert gather(free).tables == gather(data).tables
    assert PlanStore(free).read().revision == 1


def test_a_damaged_export_is_named_and_holds_back_no_good_one(data, free, stick, tmp_path):
    export(data, stick)
    good = gather(data)
    live(data, 1)
    newest = export(data, stick)
    newest.write_bytes(newest.read_bytes().splitlines()[0] + b"\nAAAA")
    (stick / "edge-coach-1a1a1a1a-9.export").write_bytes(bytes(500))
    REPLACEMENT.save_setup(stick / "setup.json")
    enrolled, *refusals = take_in(free, stick)
    assert enrolled.message.detail is News.RESULTS_RESTORED and gather(free).tables == good.tables
    assert {each.error.subject.name for each in refusals} == {newest.name, "edge-coach-1a1a1a1a-9.export"}
    opened = command("open", stick, "--out", tmp_path / "out")
    assert "3 visits" in opened.stdout and f"{newest.name}: it is damaged" in opened.stderr


def test_an_export_that_is_cut_in_its_replays_still_gives_a_replacement_its_results(data, free, stick):
    path = export(data, stick)
    path.write_bytes(path.read_bytes()[:-999])
    REPLACEMENT.save_setup(stick / "setup.json")
    assert "its replays are damaged" in take_in(free, stick)[1].text
    assert [gather(free).tables[kind] for kind in RESULT_KINDS] == [
        gather(data).tables[kind] for kind in RESULT_KINDS
    ]
    assert told(free, stick) == []


def test_an_export_in_a_subfolder_is_restored_and_one_in_the_bin_is_not(data, free, stick):
    (kept := stick / "patients/P-017").mkdir(parents=True)
    export(data, kept)
    wanted = gather(data)
    live(data, 1)
    for name in (".Trashes/501", "$RECYCLE.BIN"):
        (stick / name).mkdir(parents=True)
        export(data, stick / name)
    assert replace_device(free, stick) == [(News.ENROLLED, News.RESULTS_RESTORED)]
    assert gather(free).tables == wanted.tables


def test_a_replacement_says_that_it_found_no_export_and_takes_one_later(data, free, stick):
    REPLACEMENT.save_setup(stick / "setup.json")
    _, missing = take_in(free, stick)
    assert missing.message.phrase is News.RESULTS_MISSING and "no export was found" in missing.text
    export(data, stick)
    assert told(free, stick) == [(News.RESULTS_RESTORED, None)]
    assert gather(free).tables == gather(data).tables and PlanStore(free).read().revision == 3
    assert told(free, stick) == []


def test_rows_of_two_tables_that_share_an_id_are_both_kept(data, free, stick):
    restore_export(free, export(data, stick))
    tables = gather(data).tables
    store(data, [tables[VisitRow][0].model_copy(update={"id": "twin"})])
    store(free, [tables[SessionRow][0].model_copy(update={"id": "twin"})])
    restore_export(free, export(data, stick))
    assert [row.id for row in gather(free).rows()].count("twin") == 2


def test_a_device_does_not_open_its_own_earlier_exports(data, stick, monkeypatch):
    for day in (1, 2):
        export(data, stick)
        live(data, day)
    monkeypatch.delattr(ExportFile, "contents")
    assert told(data, stick) == []


def test_a_device_gets_back_what_a_salvage_lost(data, stick):
    whole = gather(data)
    export(data, stick)
    (data / "records.sqlite").unlink()
    store(data, [row for row in whole.rows() if row.sequence % 7])
    assert told(data, stick) == [(News.RESULTS_RESTORED, None)]
    assert gather(data).tables == whole.tables


def test_open_never_guesses_between_two_patients(data, free, stick, tmp_path):
    take_setup(free, OTHER.save_setup(tmp_path / "setup.json"))
    export(data, stick), export(free, stick)
    with pytest.raises(CoachError, match=r"P-017, Q-200\. Choose one of them with --patient"):
        command("open", stick, "--out", tmp_path / "out")
    command("open", stick, "--patient", "q-200", "--out", tmp_path / "out")
    assert json.loads((tmp_path / "out/results.json").read_bytes())["counts"]["visits"] == 0


def test_another_clinics_patient_of_the_same_code_is_not_restored(data, free, stick, tmp_path):
    take_setup(free, replace(CLINIC, passphrase="another clinic").save_setup(tmp_path / "setup.json"))
    with pytest.raises(CoachError, match="belongs to another enrolment"):
        restore_export(free, export(data, stick))


def test_two_people_with_one_code_are_never_joined_unasked(data, free, stick, tmp_path):
    take_setup(free, replace(CLINIC, serial="3c" * 8).save_setup(tmp_path / "setup.json"))
    live(free, 1)
    first, second, out = export(data, stick), export(free, stick), tmp_path / "out"
    with pytest.raises(CoachError, match=rf"{first.name} and .*{second.name}.*different people's"):
        command("open", stick, "--out", out)
    with pytest.raises(CoachError, match="may be another person"):
        command("restore", first, "--data", free)
    assert not out.exists() and len(visits_of(gather(free))) == 1
    assert "4 visits" in command("open", stick, "--out", out, "--same-person").stdout
    command("restore", first, "--data", free, "--same-person")
    export(free, stick)
    assert "4 visits" in command("open", stick, "--out", out).stdout


def test_a_replacement_with_new_keys_is_joined_though_it_has_no_old_result(data, free, stick, tmp_path):
    replace_device(free, stick)
    take_setup(free, replace(CLINIC, serial="3c" * 8).save_keys(tmp_path / "keys.json"))
    live(free, 1)
    export(data, stick), export(free, stick)
    assert "4 visits" in command("open", stick, "--out", tmp_path / "out").stdout


@pytest.mark.parametrize("by_name", [False, True])
def test_a_receipt_covers_no_repetition_that_a_session_gained_afterwards(data, stick, by_name):
    CLINIC.save_receipt(stick / "receipt.json", export(data, stick), by_name=by_name)
    store(data, [gather(data).tables[RepetitionRow][-1].model_copy(update={"id": "later"})])
    take_in(data, stick)
    assert [row.id for row in uncovered(data)] == ["later"]
