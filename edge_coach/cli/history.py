"""`edge-coach history`."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from math import floor
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any

import typer

from edge_coach.cli.options import AsJson, Data
from edge_coach.terms import Pattern

if TYPE_CHECKING:
    from edge_coach.records.database import Database

Document = dict[str, Any]
UNKNOWN = "-"
MAX_JSON_IN_MEMORY_BYTES = 50_000_000
HOLD_NOTES = {"strong_pain": "exercise held for the day", "repeated_pain": "exercise held until a new plan"}


def history(data: Data = None, as_json: AsJson = False) -> None:
    """List the stored exercise sessions, pain and check-ups."""
    from edge_coach.devices.profile import load_profile
    from edge_coach.records.database import read_records
    from edge_coach.records.nested import check_ups, each_session, worrying_answers
    from edge_coach.records.rows import CHECK_UPS

    folder = data or load_profile(None).data
    with read_records(folder) as database:
        if as_json:
            _print_json(database)
            return
        lines = list(map(_session_line, each_session(database, with_details=False)))
        attempted = check_ups(database)
        answers = worrying_answers(database)
    if lines:
        _print_sessions(lines)
    else:
        typer.echo(f"No exercise sessions are stored in {folder}")
    if answers:
        typer.echo("\nPain and warning signs")
        _print_table(("When", "Question", "Answer", "Site", "Note"), map(_answer_line, answers))
    for name, attempts in attempted.items():
        if attempts:
            _print_check_ups(name, CHECK_UPS[name].headline, attempts)


def print_session(session: Document) -> None:
    repetitions = session["repetitions"]
    typer.echo(
        f"{session['exercise']}, {session['side']} arm: {_dose(session)} repetitions, "
        f"measured by {session['model']} on {session['backend']}"
    )
    headings = ("Repetition", "Seconds", "Reached", "Score", "Compensation", "Unknown")
    _print_table(headings, (_repetition_line(number, each) for number, each in enumerate(repetitions, 1)))
    spoken = [f"{each['pattern']} at {each['time_s']:.0f} s" for each in session["corrections"]]
    typer.echo(f"Corrections spoken: {', '.join(spoken) or 'none'}")


def _print_json(database: "Database") -> None:
    """Prints the document once all of it is made, so that damage gives no half of it."""
    from pydantic_core import to_json

    from edge_coach.records.database import no_temporary_room
    from edge_coach.records.nested import beside_sessions, each_session

    with SpooledTemporaryFile(MAX_JSON_IN_MEMORY_BYTES) as draft:
        try:
            draft.write(b'{"sessions":[')
            for place, session in enumerate(each_session(database)):
                draft.write((b"," if place else b"") + to_json(session, inf_nan_mode="null"))
            draft.write(f"],{json.dumps(beside_sessions(database)).removeprefix('{')}\n".encode())
        except OSError as error:
            raise no_temporary_room(error) from error
        draft.seek(0)
        shutil.copyfileobj(draft, sys.stdout.buffer)
        sys.stdout.flush()


def _print_sessions(lines: list[tuple[str, ...]]) -> None:
    headings = ("When", "Exercise", "Arm", "Done", "Compensated", "Score", "End", "Note", "Unknown")
    _print_table(headings, lines)
    if any(when.endswith("?") for when, *_ in lines):
        typer.echo("? The clock was not set, so the date is unknown. The order is right.")


def _session_line(session: Document) -> tuple[str, ...]:
    summary = session["summary"]
    compensated = summary["compensated"]
    return (
        _when(session),
        session["exercise"],
        session["side"],
        _dose(session),
        f"{compensated['flagged']} of {compensated['judged']}" if compensated["judged"] else UNKNOWN,
        _score(summary["score"]),
        session["stop_reason"] or ("finished" if session["ended"] else "open"),
        ", ".join(_session_notes(session)) or UNKNOWN,
        _unknown_patterns({pattern: tally["flagged"] for pattern, tally in summary["patterns"].items()}),
    )


def _session_notes(session: Document) -> Iterator[str]:
    summary = session["summary"]
    if session["extra_round"]:
        yield "extra round"
    elif session["dose_change"]:
        yield f"dose step {session['dose_step']} ({session['dose_change']})"
    for name, words in {"helped": "helped", "different_movement": "of another movement"}.items():
        if summary[name]["flagged"]:
            yield f"{summary[name]['flagged']} {words}"
    if summary["elbow_deg"] is not None:
        yield f"elbow {summary['elbow_deg']:.0f} deg"
    yield from summary["rest_changes"]


def _answer_line(answer: Document) -> tuple[str, ...]:
    note = "taken back" if answer["taken_back"] else HOLD_NOTES.get(answer["hold"], "")
    return (_when(answer), answer["topic"], answer["answer"], _cell(answer["site"]), note)


def _repetition_line(number: int, repetition: Document) -> tuple[str, ...]:
    verdicts = repetition["verdicts"]
    unseen = "not judged" if verdicts["compensated"] is None else "none"
    return (
        str(number),
        f"{repetition['end_s'] - repetition['start_s']:.1f}",
        _reached(repetition),
        _score(repetition["score"]),
        ", ".join(repetition["compensations"]) or unseen,
        _unknown_patterns(verdicts),
    )


def _reached(repetition: Document) -> str:
    answer = (
        "another movement" if repetition["different_movement"] else "yes" if repetition["reached"] else "no"
    )
    return f"{answer}, helped" if repetition["helped"] else answer


def _score(score: float | None) -> str:
    """Rounds a half up, as the page does."""
    return UNKNOWN if score is None else str(floor(score + 0.5))


def _unknown_patterns(verdicts: Document) -> str:
    unknown = [pattern for pattern in Pattern if verdicts[pattern] is None]
    return "all" if len(unknown) == len(Pattern) else ", ".join(unknown)


def _print_check_ups(name: str, columns: Sequence[str], attempts: list[Document]) -> None:
    typer.echo(f"\n{name.capitalize().replace('_', ' ')} check-ups")
    lines = (
        (_when(each), *(_cell(each[column]) for column in columns), each["stop_reason"] or "finished")
        for each in attempts
    )
    _print_table(("When", *columns, "End"), lines)


def _cell(value: object) -> str:
    return UNKNOWN if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)


def _when(row: Document) -> str:
    time = row["date"]["time"]
    return str(time[:16].replace("T", " ")) if time else "undated?"


def _dose(session: Document) -> str:
    return f"{session['summary']['done']} of {session['sets'] * session['repetitions_per_set']}"


def _print_table(headings: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    """Prints plain columns. A session is one line, however narrow the terminal, so that `grep` works."""
    table = [headings, *lines]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    typer.echo("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in table))
