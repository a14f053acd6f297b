// Gives an export of version 1 or 2, which has every repetition in one piece, the shape of later ones.
//
// Frozen: it repeats clinic/totals.py for rows that will never change again, and a test holds it to its answers.

import { groupBy, isKnown, sum } from "../base/arithmetic.js";
import { COUNTED_TABLES } from "./details.js";
import { summaryOf } from "./version-1.js";

/** Adds each session's `totals`, and gives the `parts` and the `lost_sessions`. */
export function splitDetails(tables) {
  const [made, spoken] = COUNTED_TABLES.map((name) => groupBy(tables[name], (row) => row.session_id));
  const totalsFor = (id) => totalsOf(made.get(id) ?? [], spoken.get(id)?.length ?? 0);
  for (const session of tables.sessions) session.totals = totalsFor(session.id);
  const known = new Set(tables.sessions.map(({ id }) => id));
  const lost = [...new Map([...spoken, ...made])]
    .filter(([id]) => !known.has(id))
    .map(([id, [{ sequence, date }]]) => {
      return { id, sequence, date, summary: summaryOf(made.get(id) ?? []), totals: totalsFor(id) };
    });
  const parts = COUNTED_TABLES.map((table) => {
    const rows = tables[table];
    return {
      table,
      rows: rows.length,
      last: rows.at(-1)?.sequence ?? 0,
      isOld: true,
      read: async () => rows,
    };
  });
  return { parts, lost_sessions: lost };
}

function totalsOf(repetitions, corrections) {
  const known = (key) => repetitions.map((row) => row[key]).filter(isKnown);
  const counts = (values) =>
    Object.fromEntries([...groupBy(values, (value) => value)].map(([value, some]) => [value, some.length]));
  const seconds = (shareOf) =>
    Math.round(1000 * sum(repetitions, (row) => (row.end_s - row.start_s) * shareOf(row))) / 1000;
  return {
    moving_s: seconds(() => 1),
    unjudged_s: seconds((row) => 1 - (row.judged_share ?? 0)),
    measured: Object.fromEntries(["range_deg", "smoothness", "score"].map((key) => [key, known(key).length])),
    rest_changes: counts(known("rest_change")),
    elbow_degs: counts(known("elbow_deg").map(Math.round)),
    models: new Set(repetitions.map(({ model }) => model)).size,
    corrections,
  };
}
