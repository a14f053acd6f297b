"""Seeded lives of two patients, with replacements, new keys, damaged files and sticks in any order.

No result that can still be read is lost, doubled or misfiled: on a device, by `open` or on the page.
"""

import json
import shutil
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import count
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from simulated.clinic import CLINIC, OTHER, PASSPHRASE, Clinic
from simulated.histories import LAST_DAY, make_history, store

from edge_coach.clinic.contents import gather
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_in, take_setup
from edge_coach.clinic.usb.patient_exports import unlock_exports
from edge_coach.coaching.events import Site
from edge_coach.records.database import RESULT_KINDS
from edge_coach.records.rows import AnswerRow, Row, VisitRow
from tests.clinic.report.conftest import NODE_FILES
from tests.clinic.report.diary import MONDAY, Diary
from tests.clinic.usb.exports import tables_of

SEEDS = range(8)
STEPS = 50


def progress_of(row):
    return row.get("duration_s") or len(row.get("site") or "")


def results_of(contents):
    """Each result's id, and how far it has come. No id may be there twice."""
    rows = [row for kind in RESULT_KINDS for row in contents.tables[kind]]
    found = {row.id: progress_of(vars(row)) for row in rows}
    assert len(found) == len(rows) == len({row.sequence for row in rows})
    return found


def latest_of(*all_results):
    return dict(sorted(pair for results in all_results for pair in results.items()))


@dataclass
class Device:
    data: Path
    clinic: Clinic
    known: set[str]  # the enrolments whose exports it can open
    to_finish: list[Row] = field(default_factory=list)  # the last states of a visit that is under way


@dataclass(frozen=True)
class Written:
    clinic: Clinic
    results: dict[str, float]


@dataclass
class World:
    folder: Path
    random: Random
    day: int = 0
    numbers: count = field(default_factory=lambda: count(1))
    devices: list[Device] = field(default_factory=list)
    readable: dict[Path, Written] = field(default_factory=dict)
    damaged_sticks: set[Path] = field(default_factory=set)
    owners: dict[str, str] = field(default_factory=dict)
    pains: dict[str, int] = field(default_factory=dict)  # the day of each visit with strong pain

    def live(self):
        self.sticks = [self.folder / name for name in ("red", "blue")]
        for stick in self.sticks:
            (stick / "older").mkdir(parents=True)
        for clinic in (CLINIC, OTHER):
            self.set_up(clinic, self.sticks[0])
        weights = {self.exercise: 11, self.collect: 8, self.replace: 2, self.give_keys: 1, self.mishandle: 2}
        for step in self.random.choices(list(weights), list(weights.values()), k=STEPS):
            step(self.random.choice(self.devices), self.random.choice(self.sticks))
        for device in self.random.sample(self.devices, len(self.devices)):
            self.collect(device, self.sticks[0])

    @property
    def now(self):
        return MONDAY + timedelta(self.day, next(self.numbers))

    def exercise(self, device, _stick):
        """Takes a visit further, or begins one that an export may catch halfway."""
        if device.to_finish:
            store(device.data, [device.to_finish.pop()])
            return
        self.day += 1
        diary = Diary(patient=device.clinic.patient)
        diary.numbers = self.numbers
        for rows in diary.tables.values():
            rows.clear()
        diary.switch_on(day := self.day if self.random.random() < 0.8 else None)
        diary.prescribe(patient=device.clinic.patient)
        answer = self.random.choice(["fine", "strong_pain"])
        diary.visit(day, 2, answers={"pain_after": answer})
        visit = diary.tables[VisitRow].pop().model_copy(update={"sequence": 0, "ended": False})
        others = sorted((row for rows in diary.tables.values() for row in rows), key=lambda row: row.sequence)
        plan, *parts = (row.model_copy(update={"sequence": 0}) for row in others)
        store(device.data, [plan, visit, *parts])
        self.owners |= dict.fromkeys((row.id for row in (visit, *others)), device.clinic.patient)
        self.pains |= {visit.id: self.day} if answer == "strong_pain" else {}
        device.to_finish = [
            visit.model_copy(update={"ended": True, "duration_s": 600}),
            diary.tables[AnswerRow][0].model_copy(update={"site": Site.SHOULDER}),
        ]

    def collect(self, device, stick):
        before = results_of(gather(device.data)) if device.data.exists() else {}
        take_in(device.data, stick)
        after = results_of(gather(device.data))
        own = [each for each in self.on(stick) if each.clinic.enrolment in device.known]
        assert after == latest_of(before, *(each.results for each in own))
        now = self.now
        path = export(device.data, stick, SimpleNamespace(now=lambda: now, trusted=True))
        self.readable[path] = Written(device.clinic, after)

    def replace(self, device, stick):
        """Sets up another device: from what is on a stick, or by enrolling the code afresh."""
        earlier = {each.clinic.enrolment: each.clinic for each in self.on(stick, device.clinic.patient)}
        if earlier and self.random.random() < 0.7:
            clinic = replace(self.random.choice(list(earlier.values())), earlier=tuple(earlier.values()))
        else:
            clinic = self.new_enrolment(device)
        self.set_up(clinic, stick)

    def set_up(self, clinic, stick):
        clinic = replace(clinic, set_up_at=self.now.isoformat())
        clinic.save_setup(stick / "setup.json")
        known = {each.enrolment for each in (clinic, *clinic.earlier)}
        self.devices.append(Device(self.folder / f"device {len(self.devices)}", clinic, known))
        self.collect(self.devices[-1], stick)

    def give_keys(self, device, _stick):
        device.clinic = replace(self.new_enrolment(device), set_up_at=self.now.isoformat())
        device.known = {device.clinic.enrolment}
        take_setup(device.data, device.clinic.save_keys(self.folder / "keys.json"))

    def new_enrolment(self, device):
        return Clinic(device.clinic.patient, self.random.randbytes(8).hex())

    def mishandle(self, _device, stick):
        """Damages an export, moves it, copies it or throws it away."""
        if not (paths := [path for path in self.readable if path.parent == stick]):
            return
        path = self.random.choice(paths)
        content, moved = path.read_bytes(), stick / f"older/{next(self.numbers)}.export"
        place = self.random.randrange(len(content) - 9)
        match self.random.choice(["copy", "move", "bin", "cut", "zero"]):
            case "copy":
                self.readable[shutil.copy(path, moved)] = self.readable[path]
            case "move":
                self.readable[path.rename(moved)] = self.readable.pop(path)
            case "bin":
                (stick / ".Trashes").mkdir(exist_ok=True)
                path.replace(stick / ".Trashes" / path.name)
                del self.readable[path]
            case how:
                path.write_bytes(content[:place] + (b"" if how == "cut" else bytes(8) + content[place + 8 :]))
                del self.readable[path]
                self.damaged_sticks.add(stick)

    def on(self, stick, patient=None):
        here = (each for path, each in self.readable.items() if stick in path.parents)
        return [each for each in here if patient in (None, each.clinic.patient)]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_result_that_reached_a_stick_is_lost_doubled_or_misfiled(tmp_path, node, seed):
    (world := World(tmp_path, Random(seed))).live()
    shown = json.loads(node(NODE_FILES / "sticks.mjs", PASSPHRASE, *world.sticks))
    for stick, lines in zip(world.sticks, shown, strict=True):
        by_patient = {line["patient"]: line for line in lines}
        assert len(by_patient) == len(lines)
        for patient in {each.clinic.patient for each in world.on(stick)}:
            expected = latest_of(*(each.results for each in world.on(stick, patient)))
            assert {world.owners[each] for each in expected} <= {patient}
            found = unlock_exports([stick], lambda: PASSPHRASE, patient, same_person=True)
            opened = found.open()
            assert results_of(opened) == expected
            line = by_patient[patient]
            check_page(world, line, expected)
            if stick not in world.damaged_sticks:
                assert line["enrolment"] == found.in_use.file.head.enrolment
                tables = tables_of(opened)
                assert order_of(line["tables"]) == order_of(tables)


def check_page(world, line, expected):
    """The page may show more than those hold only from a damaged export that it names."""
    rows = [row for table in line["tables"].values() for row in table]
    listed = {row["id"]: progress_of(row) for row in rows}
    assert len(listed) == len(rows) and latest_of(listed, expected) == listed
    assert {world.owners[each] for each in listed} <= {line["patient"]}
    assert line["damaged"] or listed.keys() <= expected.keys()
    recent = {visit for visit, day in world.pains.items() if visit in expected and day > world.day - 28}
    assert recent <= set(line["visitsInPain"])


def order_of(tables):
    results = {name: rows for name, rows in tables.items() if name != "traces"}
    return {name: [(row["id"], row["date"]) for row in rows] for name, rows in results.items()}


def test_a_first_release_export_is_joined_with_a_replacement_that_began_empty(fixtures, tmp_path, node):
    stick, new = fixtures.export.parent, tmp_path / "new"
    take_setup(
        new, Clinic(serial="3c" * 8, set_up_at=LAST_DAY.isoformat()).save_setup(tmp_path / "setup.json")
    )
    store(new, make_history(1, seed=9, last_day=LAST_DAY + timedelta(30)))
    export(new, stick)
    opened = unlock_exports([stick], lambda: PASSPHRASE, same_person=True).open()
    assert list(opened.tables[VisitRow])[-1].id == gather(new).tables[VisitRow][0].id
    assert results_of(opened) == results_of(gather(fixtures.data)) | results_of(gather(new))
    ((line,),) = json.loads(node(NODE_FILES / "sticks.mjs", PASSPHRASE, stick))
    tables = tables_of(opened)
    assert order_of(line["tables"]) == order_of(tables)
