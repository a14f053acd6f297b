"""The tables. `PRAGMA user_version` counts the migrations applied; a change is a new entry at the end.

Old databases and old exports both go through these. The page cannot, so it reads a column that an old export
lacks as unknown, and a table as empty. A migration that does more also needs a step in its `upgrade.js`.
"""

import sqlite3

ROW = """sequence INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time TEXT NOT NULL,
    clock_trusted INTEGER NOT NULL, boot_id TEXT NOT NULL, uptime_s REAL NOT NULL"""
SPAN = "duration_s REAL, ended INTEGER, stop_reason TEXT"
CHECK_UP = "visit_id TEXT, duration_s REAL, stop_reason TEXT, software_version TEXT"


def _add_to_tally(row: str, sign: int, source: str = "WHERE true") -> str:
    """The statement that counts a repetition into its session's row of `tallies`, or out of it.

    With these a visit need not read years of repetitions. A tally has the time of its first repetition.
    `clean` and `compensated` count only the arm's own tries at the exercise.
    """
    own = f"{row}.different_movement IS NOT 1 AND {row}.helped IS NOT 1"
    return f"""INSERT INTO tallies SELECT
    coalesce({row}.session_id, ''), {row}.time, {row}.clock_trusted, {row}.boot_id, {row}.uptime_s, {sign},
    {sign} * ({own} AND {row}.compensations IS '[]' AND {row}.score IS NOT NULL),
    {sign} * ({own} AND {row}.compensations IS NOT '[]')
    {source} ON CONFLICT (session_id) DO UPDATE SET movements = movements + excluded.movements,
    clean = clean + excluded.clean, compensated = compensated + excluded.compensated;"""


# No foreign keys: a repetition salvaged without its session is still a result.
MIGRATIONS = (
    (
        f"CREATE TABLE plans ({ROW}, content TEXT)",
        f"CREATE TABLE visits ({ROW}, {SPAN}, plan_id TEXT, side TEXT)",
        f"CREATE TABLE answers ({ROW}, visit_id TEXT, topic TEXT, answer TEXT)",
        f"""CREATE TABLE sessions ({ROW}, {SPAN}, visit_id TEXT, plan_id TEXT, exercise_index INTEGER,
    exercise TEXT, side TEXT, view TEXT, sets INTEGER, repetitions_per_set INTEGER, shorter INTEGER,
    gentle INTEGER, correct_every INTEGER, thresholds TEXT, classifier TEXT, shoulder_width_cm REAL,
    target_reach REAL, model TEXT, backend TEXT, software_version TEXT, resumptions INTEGER)""",
        f"""CREATE TABLE repetitions ({ROW}, session_id TEXT, set_number INTEGER, number INTEGER,
    target_reach REAL, start_s REAL, end_s REAL, reached INTEGER, compensations TEXT, judged_share REAL,
    reach REAL, range_deg REAL, smoothness REAL, peaks TEXT, score REAL, model TEXT, backend TEXT)""",
        f"CREATE TABLE corrections ({ROW}, session_id TEXT, time_s REAL, pattern TEXT)",
        f"CREATE TABLE traces ({ROW}, repetition_id TEXT, packed TEXT)",
        f"""CREATE TABLE balance_checks ({ROW}, {CHECK_UP}, condition TEXT, sway_shown INTEGER,
    recorded_s REAL, weight_kg REAL, path TEXT, area_cm2 REAL, velocity_cm_s REAL, rms_cm REAL,
    periods TEXT, style TEXT)""",
        f"""CREATE TABLE face_checks ({ROW}, {CHECK_UP}, takes TEXT, measured INTEGER,
    upper_symmetry REAL, upper_weak_side TEXT, lower_symmetry REAL, lower_weak_side TEXT)""",
        f"CREATE TABLE health ({ROW}, kind TEXT, cleared INTEGER, detail TEXT)",
        "CREATE INDEX repetitions_by_session ON repetitions (session_id)",
        "CREATE INDEX traces_by_repetition ON traces (repetition_id)",
    ),
    (
        "ALTER TABLE repetitions ADD COLUMN different_movement INTEGER",
        "ALTER TABLE repetitions ADD COLUMN helped INTEGER",
        "ALTER TABLE repetitions ADD COLUMN elbow_deg REAL",
        "ALTER TABLE repetitions ADD COLUMN rest_change TEXT",
    ),
    (f"CREATE TABLE reach_tests ({ROW}, {CHECK_UP}, side TEXT, directions TEXT, reach REAL)",),
    (
        "ALTER TABLE answers ADD COLUMN site TEXT",
        "ALTER TABLE answers ADD COLUMN taken_back INTEGER",
        "ALTER TABLE sessions ADD COLUMN dose_step INTEGER",
        "ALTER TABLE sessions ADD COLUMN dose_change TEXT",
        "ALTER TABLE sessions ADD COLUMN extra_round INTEGER",
        "ALTER TABLE sessions ADD COLUMN practice_s REAL",
    ),
    (
        "ALTER TABLE face_checks ADD COLUMN upper_uncertainty REAL",
        "ALTER TABLE face_checks ADD COLUMN upper_borderline INTEGER",
        "ALTER TABLE face_checks ADD COLUMN lower_uncertainty REAL",
        "ALTER TABLE face_checks ADD COLUMN lower_borderline INTEGER",
    ),
    (
        """CREATE TABLE tallies (session_id TEXT PRIMARY KEY, time TEXT, clock_trusted INTEGER, boot_id TEXT,
    uptime_s REAL, movements INTEGER, clean INTEGER, compensated INTEGER) WITHOUT ROWID""",
        _add_to_tally("r", 1, "FROM repetitions r WHERE true ORDER BY sequence"),
        f"CREATE TRIGGER tally_added AFTER INSERT ON repetitions BEGIN {_add_to_tally('new', 1)} END",
        f"CREATE TRIGGER tally_deleted AFTER DELETE ON repetitions BEGIN {_add_to_tally('old', -1)} END",
        f"""CREATE TRIGGER tally_changed
    AFTER UPDATE OF session_id, compensations, score, different_movement, helped ON repetitions
    BEGIN {_add_to_tally("old", -1)} {_add_to_tally("new", 1)} END""",
        "CREATE INDEX corrections_by_session ON corrections (session_id)",
    ),
)
VERSION = len(MIGRATIONS)


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, version: int | None = None) -> None:
    """Brings the tables up to a version, by default the newest, in one transaction."""
    version = VERSION if version is None else version
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for statements in MIGRATIONS[version_of(connection) : version]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {version:d}")
