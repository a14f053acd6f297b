// Opens sessions' repetitions, corrections and traces. A year has too many to open with the report, so they
// lie in `parts`, each of which names its `table` and `sessions` and can `read()` its rows.

import { groupBy, isKnown } from "../base/arithmetic.js";

/** A table's rows from the parts that may hold some sessions', each row once. */
async function rowsNear({ parts }, table, sessions) {
  const ids = new Set(sessions.map(({ id }) => id));
  const mayHold = (part) => part.table === table && (part.sessions?.some((id) => ids.has(id)) ?? true);
  const byId = new Map();
  for (const row of (await Promise.all(parts.filter(mayHold).map((part) => part.read()))).flat()) {
    if (!isKnown(byId.get(row.id)?.date?.time)) byId.set(row.id, row);
  }
  return [...byId.values()];
}

/** Gives a copy of each session with its `repetitions` or `corrections`, whichever tables are named. */
export async function withDetails(record, sessions, tables) {
  const copies = sessions.map((session) => ({ ...session }));
  for (const table of tables) {
    const bySession = groupBy(await rowsNear(record, table, sessions), (row) => row.session_id);
    for (const copy of copies) copy[table] = bySession.get(copy.id) ?? [];
  }
  return copies;
}

/** Maps the id of each of a session's repetitions that has a replay to its packed trace. */
export async function tracesOf(record, session) {
  return new Map((await rowsNear(record, "traces", [session])).map((row) => [row.repetition_id, row.packed]));
}

/** How many rows a session has in the repetitions or the corrections. */
export function detailCount({ summary, totals }, table) {
  return table === "repetitions" ? summary.done : totals.corrections;
}

export const COUNTED_TABLES = ["repetitions", "corrections"];
