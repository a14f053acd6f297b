"""Labelled recordings, and the features that a classifier sees of them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from edge_coach.analysis.progress import Progress, no_progress
from edge_coach.analysis.readers.ids import id_key
from edge_coach.analysis.readers.table import Row, Table, plain_name
from edge_coach.balance.research.forest import Labels
from edge_coach.balance.research.plate_file import read_recording
from edge_coach.balance.research.plates.export import Reading
from edge_coach.balance.style import Sway, sway_of
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Centre

COLUMNS = ("subject", "group", "file")
ONLY_PROTOCOL = "1"
MAX_TRIALS = 5_000
MAX_PROTOCOLS = 4
X_FEATURES = 8
U_FEATURES = 3


@dataclass(frozen=True, eq=False)
class Trial:
    path: Path
    centre: Centre
    sway: Sway

    @classmethod
    def read(cls, path: Path, reading: Reading) -> Self:
        recording = read_recording(path, **asdict(reading))
        centre = reading.centre or next(iter(recording.paths_cm))
        if centre not in recording.paths_cm:
            remedy = "Use recordings of one kind throughout; --centre net suits any with forces"
            raise CoachError(path, f"it has no `{centre}` centre, and the two kinds are never mixed", remedy)
        return cls(path, centre, sway_of(recording.times_s, recording.paths_cm[centre]))

    @property
    def spans_protocol(self) -> bool:
        return self.sway.contrasts_mm is not None


@dataclass(frozen=True)
class Variant:
    """One cell of the paper's Table 5."""

    protocols: tuple[str, ...]
    fixed: bool = False  # the change points are the protocol's, not estimated
    extended: bool = False  # U is added to X

    @property
    def width(self) -> int:
        return len(self.protocols) * (X_FEATURES + U_FEATURES * self.extended)

    def features(self, trials: Mapping[str, Trial]) -> Floats:
        return np.concatenate([self._of(trials[protocol]) for protocol in self.protocols])

    def _of(self, trial: Trial) -> Floats:
        if (self.fixed or self.extended) and not trial.spans_protocol:
            cause = "it ends before 55 s, which fixed change points and U both need"
            raise CoachError(trial.path, cause, "Give a whole trial, or use neither --fixed nor --with-u")
        contrasts_mm = trial.sway.contrasts_mm if self.extended else None
        return np.append(
            trial.sway.style(fixed=self.fixed).summary, [] if contrasts_mm is None else contrasts_mm
        )


@dataclass(frozen=True, eq=False)
class Cohort:
    """Labelled cases, each one trial of each protocol. A person may give several, in any groups."""

    cases: Sequence[Mapping[str, Trial]]
    subjects: Labels
    labels: Labels
    groups: tuple[str, ...]

    @property
    def protocols(self) -> tuple[str, ...]:
        return tuple(self.cases[0])

    @property
    def centre(self) -> Centre:
        return self.cases[0][self.protocols[0]].centre

    def features(self, variant: Variant) -> Floats:
        if unknown := set(variant.protocols) - set(self.protocols):
            cause = "the cohort has no such protocol"
            raise CoachError(f"--protocol {min(unknown)}", cause, f"Choose from {', '.join(self.protocols)}")
        return np.array([variant.features(case) for case in self.cases])


def read_cohort(
    path: Path | str,
    reading: Reading | None = None,
    progress: Progress = no_progress,
    jobs: int | None = None,
) -> Cohort:
    """Reads a table of `subject`, `group`, `file` and perhaps `protocol`, and the files it lists.

    Their paths are relative to the table's folder.
    """
    path, reading = Path(path), reading or Reading()
    files = _files_by_person(path)
    protocols = sorted({protocol for listed in files.values() for protocol in listed})
    _check_design(path, files, protocols)
    listed = [
        (person, dict(zip(protocols, paths, strict=True)))
        for person, by_protocol in files.items()
        for paths in zip(*(by_protocol[protocol] for protocol in protocols), strict=True)
    ]
    trials = _read_trials([file for _, paths in listed for file in paths.values()], reading, progress, jobs)
    cases = [{protocol: trials[file] for protocol, file in paths.items()} for _, paths in listed]
    (_, subjects), (groups, labels) = (
        np.unique(names, return_inverse=True) for names in zip(*(person for person, _ in listed), strict=True)
    )
    return Cohort(cases, subjects, labels, tuple(groups.tolist()))


def _read_trials(
    files: list[Path], reading: Reading, progress: Progress, jobs: int | None
) -> dict[Path, Trial]:
    """Reads them all with the same kind of centre as the first."""
    from edge_coach.analysis.workers import file_size, map_on_cores  # slow to load, for one classification

    first = Trial.read(files[0], reading)
    others = map_on_cores(
        partial(Trial.read, reading=replace(reading, centre=first.centre)),
        files[1:],
        jobs,
        size=file_size,
        progress=lambda done: progress("Reading", done + 1, len(files)),
    )
    return dict(zip(files, [first, *others], strict=True))


Files = Mapping[tuple[str, str], Mapping[str, list[Path]]]  # by subject and group, then by protocol


def _files_by_person(path: Path) -> Files:
    files: dict[tuple[str, str], dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    seen: set[Path] = set()
    for row in Table(path, COLUMNS):
        file = (path.parent / _filled(row, "file").replace("\\", "/")).resolve()
        if file in seen:
            raise row.error(f"{file.name} is listed twice", "List each recording once")
        if len(seen) == MAX_TRIALS:
            raise CoachError(path, f"it lists over {MAX_TRIALS:,} recordings", "Use a part of them")
        seen.add(file)
        protocol = _filled(row, "protocol") if "protocol" in row.table.columns else ONLY_PROTOCOL
        person = id_key(_filled(row, "subject")), id_key(_filled(row, "group"))
        files[person][protocol_name(protocol)].append(file)
    return files


def protocol_name(text: str) -> str:
    return plain_name(id_key(text).removesuffix(".0"))  # pandas writes 1 as 1.0


def _filled(row: Row, column: str) -> str:
    if not (text := row.text(column)) or not id_key(text).isprintable():
        raise row.error(f"{column} is empty or not plain text", "Fill it in, or remove the row")
    return text


def _check_design(path: Path, files: Files, protocols: list[str]) -> None:
    sizes = Counter(group for _, group in files)
    if len(sizes) < 2:
        raise CoachError(
            path, "it has fewer than two groups", "List at least two people in each of two groups"
        )
    if lone := [group for group, size in sizes.items() if size < 2]:
        raise CoachError(
            path, f"only one person is in the group {lone[0]!r}", "Check its spelling, or add more"
        )
    if len(protocols) > MAX_PROTOCOLS:
        raise CoachError(path, f"it has {len(protocols)} protocols", f"Keep {MAX_PROTOCOLS} at most")
    for (subject, _), listed in files.items():
        if len({len(listed.get(protocol, ())) for protocol in protocols}) > 1:
            remedy = f"List as many for each of {', '.join(protocols)}"
            raise CoachError(path, f"subject {subject} lacks a recording of one protocol", remedy)
