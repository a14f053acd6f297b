// The CSV downloads, with the columns of `clinic/csv_columns.py`. An empty cell is what is not known.

import { flatten, isKnown, sum } from "../base/arithmetic.js";
import { PRODUCT } from "../product.js";
import { COUNTED_TABLES, detailCount, withDetails } from "./details.js";
import { within } from "./periods.js";
import { everySession, leftOutIds } from "./record.js";

const BYTE_ORDER_MARK = "\uFEFF"; // without it Excel does not read UTF-8
const SESSIONS_AT_ONCE = 100;

/** Each sheet that has rows in a period, as `{name, count, file()}`. */
export function csvTables(record, period) {
  const { tables, patient } = record;
  const [sessions, owners] = [tables.sessions, everySession(record)].map((rows) => within(period, rows));
  const leftOut = leftOutIds();
  const marked = (row) => row && { ...row, left_out: leftOut.has(row.id) || null };
  const sessionOf = new Map(sessions.map((session) => [session.id, marked(session)]));
  const sourceOf = (row) => ({
    ...marked(row),
    content: row.stored,
    patient,
    day: row.date.time?.slice(0, 10),
    time_of_day: row.date.time?.slice(11, 19),
    session: sessionOf.get(row.session_id),
  });
  return Object.entries(PRODUCT.csvSheets)
    .map(([name, { table, columns, parts }]) => {
      const fileOf = (batches) => csvFile(batches, (row) => lineOf(sourceOf(row), columns));
      if (COUNTED_TABLES.includes(table)) {
        const count = sum(owners, (owner) => detailCount(owner, table));
        return { name, count, file: () => fileOf(() => detailBatches(record, owners, table)) };
      }
      const rows = (table === "answers" ? answersWithin(period, tables) : within(period, tables[table]))
        .filter((row) => !row.isStandIn)
        .sort(bySequence)
        .flatMap((row) => (parts ? withEachPart(row, parts) : row));
      return { name, count: rows.length, file: () => fileOf(() => [rows]) };
    })
    .filter(({ count }) => count);
}

function bySequence(a, b) {
  return a.sequence - b.sequence;
}

/** Yields the sessions' rows some at a time. Those of joined exports are numbered on from their session. */
async function* detailBatches(record, sessions, table) {
  const rowsOf = (session) => {
    const start = session.sequence + 1 + (table === "corrections" ? session.summary.done : 0);
    return session[table].map((row, at) => (record.joined > 1 ? { ...row, sequence: start + at } : row));
  };
  const waiting = [...sessions].sort(bySequence);
  while (waiting.length) {
    const some = await withDetails(record, waiting.splice(0, SESSIONS_AT_ONCE), [table]);
    yield some.flatMap(rowsOf).sort(bySequence);
  }
}

function withEachPart(row, field) {
  const parts = row[field] ?? [];
  const keyed = Array.isArray(parts) ? parts.map((part, at) => [at + 1, part]) : Object.entries(parts);
  return keyed.map(([key, part]) => ({ ...row, key, part }));
}

/** The answers whose visit may lie in a period. */
function answersWithin(period, { answers, visits }) {
  const ids = new Set(within(period, visits).map(({ id }) => id));
  return answers.filter((row) => ids.has(row.visit_id));
}

function lineOf(source, columns) {
  const valueAt = (keys) => keys.reduce((group, key) => group?.[key], source);
  return flatten(
    Object.fromEntries(Object.entries(columns).map(([name, keys]) => [name, valueAt(keys)])),
    "_",
  );
}

/** Writes the rows that `batches()` yields. If a later one adds a column, it starts again with them all. */
export async function csvFile(batches, toLine, columns = new Set()) {
  const pieces = [];
  let names;
  for await (const rows of batches()) {
    const lines = rows.map(toLine);
    for (const line of lines) for (const column in line) columns.add(column);
    if (!lines.length) continue;
    names ??= [...columns];
    pieces.push(new Blob([lines.map((line) => csvLine(names.map((name) => line[name]))).join("")]));
  }
  if (names?.length < columns.size) return csvFile(batches, toLine, columns);
  return new Blob([BYTE_ORDER_MARK, csvLine([...columns]), ...pieces]);
}

function csvLine(cells) {
  return `${cells.map(csvCell).join(",")}\r\n`;
}

/** One cell, as `spreadsheet.py` writes it. An apostrophe keeps a spreadsheet from running text as a formula. */
function csvCell(value) {
  if (!isKnown(value)) return "";
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  const text = Array.isArray(value) ? listText(value) : value;
  return `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

function listText(list) {
  return list.every((each) => typeof each === "string") ? list.join(" ") : JSON.stringify(list);
}
