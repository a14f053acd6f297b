import csv
import json

import pytest
from simulated.clinic import CLINIC, OTHER, PASSPHRASE
from simulated.histories import store
from typer.testing import CliRunner

from edge_coach.cli import app
from edge_coach.clinic.contents import gather
from edge_coach.clinic.usb.export import export
from edge_coach.errors import CoachError
from edge_coach.records.rows import HealthRow, RepetitionRow

TEXTS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", 'a "b",\nc \N{LATIN SMALL LETTER E WITH ACUTE}']


def command(*arguments, typed=PASSPHRASE):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)


def lines_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_from_enrolment_to_a_replacement(free, stick, tmp_path):
    assert "P-017 is enrolled" in command("enrol", CLINIC.save_setup(stick / "s.json"), "--data", free).stdout
    CLINIC.save_plan(stick / "plan.json", 2)
    assert "Plan 2 is in force" in command("export", "--data", free, "--out", stick).stdout
    command("restore", next(stick.glob("*.export")), "--data", tmp_path / "new", typed=PASSPHRASE.upper())
    assert gather(tmp_path / "new").summary.plan.revision == 2


def test_a_refused_plan_does_not_hold_back_the_results(data, stick):
    CLINIC.save_plan(stick / "plan.json", 1)
    result = command("export", "--data", data, "--out", stick)
    assert "this device has plan 3" in result.stderr and len(list(stick.glob("*.export"))) == 1


def test_open_keeps_numbers_as_numbers_unknowns_empty_and_text_as_text(data, stick, tmp_path):
    row = gather(data).tables[HealthRow][0]
    store(data, [row.model_copy(update={"id": text, "detail": text}) for text in TEXTS])
    command("open", export(data, stick), "--out", tmp_path / "out")
    details = [line["detail"] for line in lines_of(tmp_path / "out/health.csv")[-len(TEXTS) :]]
    assert details == [*(f"'{text}" for text in TEXTS[:-1]), TEXTS[-1]]
    repetitions = gather(data).tables[RepetitionRow]
    assert any(each.score is None for each in repetitions)
    for line, each in zip(lines_of(tmp_path / "out/repetitions.csv"), repetitions, strict=True):
        assert float(line["smoothness"]) == each.smoothness < 0
        assert line["peaks_forward_deg"] == ("" if each.score is None else str(each.peaks["forward_deg"]))
    document = json.loads((tmp_path / "out/results.json").read_bytes())
    assert {name: len(rows) for name, rows in document["tables"].items()} == document["counts"]


def test_open_gives_a_column_to_what_only_a_later_row_has(data, stick, tmp_path):
    last = gather(data).tables[RepetitionRow][-1]
    store(data, [last.model_copy(update={"peaks": last.peaks | {"wrist_deg": 4.5}})])
    command("open", export(data, stick), "--out", tmp_path / "out")
    *earlier, latest = (line["peaks_wrist_deg"] for line in lines_of(tmp_path / "out/repetitions.csv"))
    assert (set(earlier), latest) == ({""}, "4.5")


@pytest.mark.parametrize(
    ("arguments", "typed", "cause"),
    [
        ("open {export} --out {out}", "", "none was given"),
        ("open {export} --out {out}", "some other words", "not its passphrase"),
        ("open {setup} --out {out}", PASSPHRASE, "not an export"),
        ("restore {out} --data {out}", PASSPHRASE, "no such file"),
        ("open {data} --out {out}", PASSPHRASE, "no export in this folder"),
        ("open {stick} --patient Q-200 --out {out}", PASSPHRASE, "they are of P-017"),
        ("restore {export} --data {setup}", PASSPHRASE, "cannot be written"),
        ("enrol {export} --data {out}", "", "not a set-up file"),
        ("enrol {stick} --data {out}", "", "cannot be read"),
        ("enrol {setup} --data {data}", "", "already belongs to P-017"),
        ("export --data {stick} --out {out}", "", "no patient is enrolled"),
        ("export --data {data} --out {setup}", "", "nothing was written"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(data, stick, tmp_path, arguments, typed, cause):
    places = {"export": export(data, stick), "setup": OTHER.save_setup(stick / "setup.json")}
    places |= {"out": tmp_path / "out", "data": data, "stick": stick}
    with pytest.raises(CoachError, match=cause):
        command(*(word.format(**places) for word in arguments.split()), typed=typed)
    assert not places["out"].exists() and places["setup"].exists()
