import shutil
import tracemalloc
from contextlib import closing
from itertools import count

import pytest
from simulated.card import FULL, Card, contents, cut_short
from simulated.clinic import CLINIC, OTHER, PASSPHRASE, Clinic
from simulated.histories import make_history, store
from typer.testing import CliRunner

from edge_coach.app.data_folder import claim
from edge_coach.appliance.discharge import discharge, only_here
from edge_coach.appliance.installer_requests import take_requests
from edge_coach.appliance.wipe import wipe
from edge_coach.cli import app
from edge_coach.clinic.contents import gather
from edge_coach.clinic.sync.outbox import Delivery, open_outbox
from edge_coach.clinic.sync.settings import load_settings
from edge_coach.clinic.sync.sources import SOURCES
from edge_coach.clinic.usb.enrolment import is_enrolled, load_enrolment
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_setup
from edge_coach.clinic.usb.stick import Stick, serve
from edge_coach.devices.clock import Clock
from edge_coach.errors import CoachError
from edge_coach.records.database import FILE_NAME, Database, read_records
from edge_coach.records.rows import AnswerRow, CorrectionRow, PlanRow
from edge_coach.records.salvage import salvage
from tests.appliance.patient import add_days, bring_receipt, enrol
from tests.hardware import write_files

SETTINGS = {"sync.yaml", "camera-mirrored"}


def left_in(data):
    return {path.name for path in data.iterdir() if path.suffix != ".lock"}


def acknowledge(data, but=0):
    with open_outbox(data, load_settings(data / "sync.yaml")) as outbox, read_records(data) as database:
        outbox.mark(outbox.pending(database)[but:], Delivery(acknowledged=True))


def test_a_set_up_file_on_the_card_enrols_the_device_and_is_overwritten(card, tmp_path):
    (tmp_path / "same-blocks").hardlink_to(CLINIC.save_setup(card.boot / "Setup (1).json.txt"))
    assert card.start() == ["P-017 is enrolled"]
    assert contents(card.boot) == {} and set((tmp_path / "same-blocks").read_bytes()) == {0}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_set_up_file_saved_again_by_an_editor_still_enrols(card, encoding):
    path = CLINIC.save_setup(card.boot / "renamed.json")
    path.write_text(path.read_text(), encoding)
    assert (card.start(), contents(card.boot)) == (["P-017 is enrolled"], {})


def test_another_patients_file_is_refused_and_left(card):
    enrol(card)
    OTHER.save_setup(card.boot / "setup.json")
    [news] = card.start()
    assert "belongs to P-017" in news and (card.boot / "setup.json").exists()


def test_a_replacement_device_restores_the_export_on_its_card(card, tmp_path):
    enrol(card)
    (folder := (new := Card(tmp_path / "new")).boot / "old device").mkdir()
    export(card.data, folder)
    CLINIC.save_setup(new.boot / "setup.json")
    assert new.start() == ["P-017 is enrolled, with the earlier results"]
    assert list(only_here(new.data)) == list(only_here(card.data)) != []


def test_a_lost_passphrase_is_replaced_and_the_results_are_kept(card, tmp_path):
    enrol(card)
    before = CLINIC.open(export(card.data, tmp_path))["tables"]
    anew = Clinic(serial="3c" * 8, passphrase="six other words from the list", salt="77" * 16)
    anew.save_keys(card.boot / "new-keys.json")
    card.start()
    assert not (card.boot / "new-keys.json").exists()
    assert anew.open(export(card.data, tmp_path))["tables"] == before


def test_an_export_alone_is_not_enough(card, tmp_path):
    enrol(card)
    export(card.data, tmp_path)
    with pytest.raises(CoachError, match="has not confirmed"):
        discharge(card.data)
    assert is_enrolled(card.data) and list(only_here(card.data))


def test_a_receipt_does_not_cover_later_results(card):
    enrol(card)
    bring_receipt(card)
    assert list(only_here(card.data)) == []
    add_days(card)
    with pytest.raises(CoachError, match="has not confirmed"):
        discharge(card.data)


def drop(card, table):
    with closing(Database.for_writing(card.data / FILE_NAME)) as database:
        database.connection.execute(f"DELETE FROM {table}")


def test_the_servers_word_does_not_cover_replays(card):
    enrol(card)
    acknowledge(card.data)
    with pytest.raises(CoachError, match="100 of their replays are only here"):
        discharge(card.data)
    bring_receipt(card)
    discharge(card.data)
    assert left_in(card.data) == SETTINGS


def test_replays_that_a_salvage_left_without_repetitions_do_not_stop_a_wipe_for_good(card):
    enrol(card)
    drop(card, "repetitions")
    bring_receipt(card)
    discharge(card.data)
    assert left_in(card.data) == SETTINGS


def test_refusing_a_wipe_keeps_no_rows_in_memory(card):
    enrol(card)
    store(card.data, make_history(100, seed=2))
    tracemalloc.start()
    with pytest.raises(CoachError, match="has not confirmed"):
        discharge(card.data)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 3_000_000  # the rows would take 15 MB


def test_the_server_must_have_acknowledged_every_result(card):
    enrol(card)
    drop(card, "traces")
    acknowledge(card.data, but=1)
    assert len(list(only_here(card.data))) == 1
    acknowledge(card.data)
    discharge(card.data)
    assert left_in(card.data) == SETTINGS


def test_a_table_that_is_never_sent_needs_a_receipt(card, monkeypatch):
    enrol(card)
    acknowledge(card.data)
    monkeypatch.setattr(
        "edge_coach.clinic.sync.sources.SOURCES", [each for each in SOURCES if each.kind is not AnswerRow]
    )
    assert {type(row) for row in only_here(card.data)} == {AnswerRow}


@pytest.mark.parametrize(("lost", "left"), [("sessions", CorrectionRow), ("visits", PlanRow)])
def test_what_was_salvaged_without_the_result_that_carries_it_needs_a_receipt(card, lost, left):
    enrol(card)
    drop(card, lost)
    acknowledge(card.data)
    assert {type(row) for row in only_here(card.data)} == {left}


def test_another_servers_acknowledgements_count_for_nothing(card):
    enrol(card)
    acknowledge(card.data)
    card.write(**FULL | {"fhir_url": "https://other.example/r4"})
    assert card.start() == []
    assert list(only_here(card.data))


def test_a_receipt_and_the_server_may_share_the_results(card):
    enrol(card)
    bring_receipt(card)
    with (
        read_records(card.data) as database,
        open_outbox(card.data, load_settings(card.data / "sync.yaml")) as outbox,
    ):
        earlier = len(outbox.pending(database))
    add_days(card)
    acknowledge(card.data, but=earlier)
    assert list(only_here(card.data)) == []


def test_damaged_records_and_a_running_coach_stop_a_wipe(card):
    enrol(card)
    bring_receipt(card)
    with claim(card.data, must_write=True), pytest.raises(CoachError, match="another coach"):
        discharge(card.data)
    (card.data / FILE_NAME).write_bytes(b"rubbish" * 1000)
    with pytest.raises(CoachError, match="damaged"):
        discharge(card.data)
    assert is_enrolled(card.data)


def test_a_wipe_overwrites_the_patients_files_and_no_others(card, tmp_path, monkeypatch):
    enrol(card)
    bring_receipt(card)
    write_files(tmp_path, {"run/stick.message": "P-017", "outside/file": "not the patient's"})
    write_files(card.data, {"damaged-0123/records.sqlite": "P-017", ".partial-1/plan.yaml": "P-017"})
    write_files(card.data, unrelated := {"thesis.docx": "1", "damaged-arm.jpg": "2", "plans/plan.yaml": "3"})
    (card.data / "damaged-0123/link").symlink_to(tmp_path / "outside")
    (tmp_path / "same-blocks").hardlink_to(card.data / "enrolment.json")
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path / "run"))
    before = card.in_force
    discharge(card.data)
    assert {name: (card.data / name).read_text().strip() for name in unrelated} == unrelated
    assert left_in(card.data) - {name.partition("/")[0] for name in unrelated} == SETTINGS
    assert card.in_force == before
    assert set((tmp_path / "same-blocks").read_bytes()) == {0}
    assert left_in(tmp_path / "run") == {"wiped"} and (tmp_path / "outside/file").read_text()


def test_a_wipe_cut_short_is_finished_before_the_next_patient_is_enrolled(card, tmp_path):
    enrol(card)
    untouched = contents(card.data)
    for step in count():
        copy = Card(tmp_path / str(step))
        shutil.copytree(card.data, copy.data, dirs_exist_ok=True)
        if not cut_short(lambda: wipe(copy.data), step):  # noqa: B023
            break
        if contents(copy.data) != untouched:
            OTHER.save_setup(copy.boot / "setup.json")
            assert copy.start() == ["Q-200 is enrolled"]
            assert not any(b"P-017" in content for content in contents(copy.data).values())
            assert not (copy.data / "wiping").exists()
    assert step > 8


def test_a_wipe_misses_no_file_that_a_device_writes(card, tmp_path):
    enrol(card)
    acknowledge(card.data)
    salvage(card.data / FILE_NAME)
    bring_receipt(card)
    (stick := tmp_path / "stick").mkdir()
    serve(card.data, Stick(tmp_path / "no device", stick), Clock(None))
    assert len(left_in(card.data) - SETTINGS) >= 10
    discharge(card.data)
    assert left_in(card.data) == SETTINGS


@pytest.mark.parametrize("how", ["enrol {setup}", "export --out {stick}", "restore {stick}"])
def test_whatever_takes_the_next_patient_first_finishes_a_wipe(card, tmp_path, how):
    enrol(card)
    (card.data / "wiping").touch()
    (card.data / "enrolment.json").unlink()
    (stick := tmp_path / "stick").mkdir()
    take_setup(tmp_path / "other", OTHER.save_setup(stick / "setup.json"))
    export(tmp_path / "other", stick)
    words = how.format(setup=OTHER.save_setup(stick / "setup.json"), stick=stick).split()
    assert CliRunner().invoke(app, [*words, "--data", str(card.data)], input=PASSPHRASE).exit_code == 0
    store(card.data, rows := make_history(1, patient=OTHER.patient))
    card.start()
    assert load_enrolment(card.data).patient == OTHER.patient
    assert {row.id for row in gather(card.data).rows()} == {row.id for row in rows}


def test_the_command_finishes_a_wipe_that_was_cut_short(card):
    enrol(card)
    (card.data / "wiping").touch()
    (card.data / "enrolment.json").unlink()
    assert "is finished" in CliRunner().invoke(app, ["wipe", "--data", str(card.data)]).stdout
    assert left_in(card.data) == SETTINGS


def test_the_next_patients_file_waits_on_the_card_for_the_wipe(card, tmp_path):
    enrol(card)
    CLINIC.save_receipt(card.boot / "receipt.json", export(card.data, tmp_path))
    OTHER.save_setup(card.boot / "setup.json")
    card.edit("next_patient:", "next_patient: yes")
    assert card.start() == ["The receipt covers every result"]
    assert take_requests(card.data) == {"next_patient"}
    discharge(card.data)
    assert card.start() == ["Q-200 is enrolled"]
    assert load_enrolment(card.data).patient == "Q-200"


def test_the_command_wants_the_patients_code(card):
    enrol(card)
    bring_receipt(card)
    command = ["wipe", "--data", str(card.data)]
    assert "nothing was erased" in str(CliRunner().invoke(app, command, input="yes\n").exception)
    assert is_enrolled(card.data)
    assert CliRunner().invoke(app, command, input="p-017\n").exit_code == 0
    assert left_in(card.data) == SETTINGS
