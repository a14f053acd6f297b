"""Which rows are results, when each is final, whether it is urgent, and what describes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from edge_coach.clinic.sync import balance, exercise, face, reach
from edge_coach.clinic.sync.reading import Reading
from edge_coach.clinic.sync.urgent import URGENT_ANSWERS
from edge_coach.records import rows
from edge_coach.records.database import Database


@dataclass(frozen=True)
class Source:
    kind: type[rows.Row]
    describe: Callable[[Any, Database], Reading]
    final: str = "1"  # SQL: the row will not change again
    separate: str = "1"  # SQL: the row does not travel inside another
    suffix: str = ""  # added to the row's id, where one row gives a second result
    urgent: str = "0"  # SQL: it goes before the rest, and waits for no pause


# Until its visit ends, the patient may yet give pain as the reason for stopping something.
VISIT_OVER = "visit_id NOT IN (SELECT id FROM visits WHERE NOT ended)"
URGENT = f"answer IN {tuple(map(str, URGENT_ANSWERS))}"
SIGN_TAKEN_BACK = "id IN (SELECT visit_id FROM answers WHERE answer = 'warning_signs' AND taken_back)"
# This steps through the index from session to session. A scan would read every repetition at each sync.
LOST_SESSIONS = """
    WITH RECURSIVE named (id) AS (
        SELECT min(session_id) FROM repetitions
        UNION ALL SELECT (SELECT min(session_id) FROM repetitions WHERE session_id > named.id)
        FROM named WHERE id IS NOT NULL
    ) SELECT id FROM named EXCEPT SELECT id FROM sessions"""
SOURCES = (
    Source(rows.VisitRow, exercise.describe_visit, final="ended"),
    # A warning sign ends its visit, which is sent so. Taking the sign back opens that visit again.
    Source(
        rows.VisitRow,
        exercise.describe_resumed_visit,
        final="ended",
        separate=f"{SIGN_TAKEN_BACK} AND stop_reason IS NOT 'warning_signs'",
        suffix="-amended",
    ),
    Source(
        rows.AnswerRow, exercise.describe_answer, final=f"answer != 'pain' OR {VISIT_OVER}", urgent=URGENT
    ),
    # An answer is sent at once and the server never replaces it, so what is added to it follows.
    Source(
        rows.AnswerRow,
        exercise.describe_amendment,
        final=f"ifnull(taken_back, 0) OR {URGENT} OR {VISIT_OVER}",
        separate="taken_back OR site IS NOT NULL",
        suffix="-amended",
        urgent=URGENT,
    ),
    # That amendment may have left with the pain's site before the pain was taken back.
    Source(
        rows.AnswerRow,
        exercise.describe_amendment,
        separate="taken_back AND site IS NOT NULL",
        suffix="-taken-back",
        urgent=URGENT,
    ),
    Source(rows.SessionRow, exercise.describe_session, final=f"ended AND {VISIT_OVER}"),
    Source(rows.BalanceRow, balance.describe_balance, final=VISIT_OVER),
    Source(rows.FaceRow, face.describe_face, final=VISIT_OVER),
    Source(rows.ReachTestRow, reach.describe_reach_test, final=VISIT_OVER),
    Source(
        rows.RepetitionRow,
        exercise.describe_repetition,
        separate=f"session_id IN ({LOST_SESSIONS})",  # salvaged without it
    ),
)


@dataclass(frozen=True)
class Result:
    row_id: str
    sequence: int
    final: bool
    urgent: bool
    source: Source

    @property
    def id(self) -> str:
        return self.row_id + self.source.suffix


def stored_results(database: Database, *, only_urgent: bool = False) -> list[Result]:
    """Every result, oldest first. A garbled row is among them, so that it is not forgotten."""
    found = (result for source in SOURCES for result in _results_of(source, database, only_urgent))
    return sorted(found, key=lambda result: result.sequence)


def _results_of(source: Source, database: Database, only_urgent: bool) -> Iterator[Result]:
    wanted = f"({source.separate}) AND {source.urgent}" if only_urgent else source.separate
    query = f"SELECT id, sequence, {source.final}, {source.urgent} FROM {source.kind.table} WHERE {wanted}"
    for row_id, sequence, final, urgent in database.connection.execute(query):
        yield Result(row_id, sequence, bool(final), bool(urgent), source)
