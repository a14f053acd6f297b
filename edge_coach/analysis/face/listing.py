"""Lists the videos to measure, from files, folders or a table that gives each its exercise and trim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from os.path import abspath, commonpath
from pathlib import Path

from edge_coach.analysis.face.file_names import exercise_in, without_exercise
from edge_coach.analysis.face.recording import Recording
from edge_coach.analysis.readers.headings import plain_name
from edge_coach.analysis.readers.ids import id_key
from edge_coach.analysis.readers.lines import TABLE_SUFFIXES
from edge_coach.errors import CoachError
from edge_coach.terms import Expression

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mts", ".mpg", ".wmv", ".3gp"}
ANNOTATED = ".annotated.mp4"
MAX_NAME = 50


@dataclass(frozen=True)
class Request:
    """What holds for every video, unless its row in a table says otherwise."""

    expression: Expression | None = None  # by default, each file's name says
    from_s: float = 0
    to_s: float = inf
    mirrored: bool = False

    def recording(self, path: Path) -> Recording:
        if not (expression := self.expression or exercise_in(path.stem)):
            raise CoachError(
                path, "its name does not end with an exercise", "Add, for example, --exercise smiling"
            )
        return Recording(path, expression, self.from_s, self.to_s, self.mirrored)


@dataclass(frozen=True)
class Listed:
    file: str
    name: str  # of its results, without a suffix
    recording: Recording | CoachError
    subject: str | None = None


def is_one_video(given: Sequence[Path]) -> bool:
    return len(given) == 1 and not given[0].is_dir() and not _is_table(given[0])


def list_videos(given: Sequence[Path], request: Request) -> tuple[list[Listed], Sequence[str]]:
    """Returns the videos, and the headings of a table that meant nothing."""
    if len(given) == 1 and _is_table(given[0]):
        return _in_table(given[0], request)
    return list(_by_name(given, request)), ()


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and not path.is_dir()


def _in_table(path: Path, request: Request) -> tuple[list[Listed], Sequence[str]]:
    from edge_coach.analysis.readers.recordings import RecordingTable  # slow to load

    table, listed = RecordingTable(path, {"exercise": None, "side": None}), {}
    for row in table.rows:
        file, subject, exercise = (table.text(row, name) for name in ("file", "subject", "exercise"))
        try:
            if not file or (exercise and plain_name(exercise) not in set(Expression)):
                cause = f"{exercise[:MAX_NAME]!r} is no face exercise" if file else "file is empty"
                raise row.error(cause, f"Give a video and one of {', '.join(Expression)}")
            given = {name: table.value(row, name) for name in ("from_s", "to_s", "mirrored")}
            given["expression"] = Expression(plain_name(exercise)) if exercise else None
            own = replace(request, **{name: value for name, value in given.items() if value is not None})
            recording = own.recording(table.path(row))
        except CoachError as error:
            listed[str(row.line)] = Listed(file, "", error, subject or None)
            continue
        whose = plain_name(id_key(f"{subject} {without_exercise(recording.path.stem, recording.expression)}"))
        name = f"{whose[:MAX_NAME] or row.line}-{recording.expression}"
        name = f"line{row.line}-{name}" if name in listed else name
        listed[name] = Listed(file, name, recording, subject or None)
    return list(listed.values()), table.unused_columns


def _by_name(given: Sequence[Path], request: Request) -> Iterator[Listed]:
    """Names each video by its path from the folder that holds them all."""
    paths = {Path(abspath(path)): path for each in given for path in _videos_in(each)}  # noqa: PTH100
    root = commonpath([path.parent for path in paths])
    names: dict[str, Path] = {}
    for whole, path in sorted(paths.items()):
        file = bytes(whole.relative_to(root)).decode(errors="backslashreplace")  # a name may not be UTF-8
        name = file.removesuffix(Path(file).suffix)
        if (other := names.setdefault(name, path)) is not path:
            raise CoachError(path, f"its results would have the same name as those of {other}", "Rename one")
        try:
            yield Listed(file, name, request.recording(path))
        except CoachError as error:
            yield Listed(file, name, error)


def _videos_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [
        each
        for each in path.rglob("[!.]*")  # macOS leaves a hidden twin of each file on a stick
        if each.suffix.lower() in VIDEO_SUFFIXES and not each.name.endswith(ANNOTATED) and each.is_file()
    ]
    if not found:
        raise CoachError(path, "it holds no video", "Give MP4, MOV, AVI or MKV files, or their folder")
    return found
