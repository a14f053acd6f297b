// The CSV downloads, with the columns of `clinic/csv_columns.py`. An empty cell is what is not known.

import { flatten, isKnown } from "../base/arithmetic.js";
import { PRODUCT } from "../product.js";
import { overlaps, whenOf, within } from "./periods.js";
import { leftOutIds, repetitionsOf } from "./record.js";

const BYTE_ORDER_MARK = "\uFEFF"; // without it Excel does not read UTF-8

/** Each sheet that has rows in a period, as `{name, rows, text()}`. */
export function csvTables({ tables, salvagedSessions, patient }, period) {
  const sessions = within(period, tables.sessions);
  const withOwners = {
    repetitions: repetitionsOf([...sessions, ...within(period, salvagedSessions)]),
    corrections: withinOwners(period, tables.corrections, tables.sessions, "session_id"),
    answers: withinOwners(period, tables.answers, tables.visits, "visit_id"),
  };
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
      const rows = (withOwners[table] ?? within(period, tables[table]))
        .filter((row) => !row.isStandIn)
        .sort((a, b) => a.sequence - b.sequence)
        .flatMap((row) => (parts ? withEachPart(row, parts) : row));
      return { name, rows, text: () => csvText(rows.map((row) => lineOf(sourceOf(row), columns))) };
    })
    .filter(({ rows }) => rows.length);
}

function withEachPart(row, field) {
  const parts = row[field] ?? [];
  const keyed = Array.isArray(parts) ? parts.map((part, at) => [at + 1, part]) : Object.entries(parts);
  return keyed.map(([key, part]) => ({ ...row, key, part }));
}

/** The rows whose owner may lie in a period. One that has lost its owner goes by its own date. */
function withinOwners(period, rows, owners, key) {
  const whenOfOwner = new Map(owners.map(({ id, when }) => [id, when]));
  return rows.filter((row) => overlaps(period, whenOfOwner.get(row[key]) ?? whenOf(row)));
}

function lineOf(source, columns) {
  const valueAt = (keys) => keys.reduce((group, key) => group?.[key], source);
  return flatten(
    Object.fromEntries(Object.entries(columns).map(([name, keys]) => [name, valueAt(keys)])),
    "_",
  );
}

export function csvText(lines) {
  const columns = new Set();
  for (const line of lines) Object.keys(line).forEach((column) => columns.add(column));
  const names = [...columns];
  const rows = [names, ...lines.map((line) => names.map((name) => line[name]))];
  return BYTE_ORDER_MARK + rows.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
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
