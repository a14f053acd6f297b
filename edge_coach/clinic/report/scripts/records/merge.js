// Joins the exports of one patient into one history, as `clinic/merge.py` does.

import { groupBy, isKnown, sum } from "../base/arithmetic.js";
import { COUNTED_TABLES, detailCount } from "./details.js";

const LOG_TABLE = "health"; // its oldest rows are dropped, so its count says nothing

/** Compares two lists of numbers, by the first place in which they differ. */
function compare(a, b) {
  return a.map((each, at) => each - b[at]).find(Boolean) ?? 0;
}

function highest(items, keysOf) {
  return items.reduce((best, each) => (compare(keysOf(each), keysOf(best)) > 0 ? each : best));
}

/** Higher for the later state of a row. A replacement calls a visit interrupted that the old device finished. */
function progressOf({ duration_s: seconds, ended, stop_reason: reason, answer, site, taken_back: isSlip }) {
  const explained = { interrupted: -1, pain: 1, tired: 1 }[reason];
  const amendments = Boolean(site) + Boolean(isSlip) - (answer === "pain");
  return [seconds, ended, explained, amendments].map((each) => Number(each ?? 0));
}

function momentOf(row) {
  return row.date.time ? Date.parse(row.date.time) : null;
}

/** The latest trusted time of a visit, or 0. */
function visitedMsOf({ tables: { visits } }) {
  return Math.max(0, ...visits.filter((row) => row.clock_trusted).map(({ time }) => Date.parse(time)));
}

export function setUpMsOf({ set_up_at: time }) {
  return time ? Date.parse(time) : 0;
}

/** Higher for the newer of one device's exports, whatever its clock said. */
function newness({ digest }) {
  return [digest.sequence, digest.plan.revision, Date.parse(digest.time)];
}

export function oldestFirst(exports) {
  return [...exports].sort((a, b) => compare(newness(a), newness(b)));
}

/** The newest export of the device in use: the one that was set up or visited last. */
export function inUse(exports) {
  const activity = (each) => {
    const setUpMs = setUpMsOf(each.digest);
    return [Math.max(setUpMs, visitedMsOf(each.digest)), setUpMs, ...newness(each)];
  };
  const devices = groupBy(exports, ({ device, digest }) => `${device.enrolment} ${digest.set_up_at}`);
  return highest(
    [...devices.values()].map((each) => highest(each, newness)),
    activity,
  );
}

/** Whether some results begin with all of the export that has this digest, which then need not be opened. */
export async function beginsWith({ tables, parts }, digest) {
  const holds = ([name, rows]) => {
    const early = rows.filter((row) => row.sequence <= digest.sequence);
    const first = digest.tables[name][0]?.sequence;
    const byId = new Map(early.filter((row) => row.sequence >= first).map((row) => [row.id, row]));
    const isHeld = (row) => byId.has(row.id) && compare(progressOf(byId.get(row.id)), progressOf(row)) >= 0;
    return early.length === (digest.counts[name] ?? 0) && digest.tables[name].every(isHeld);
  };
  if (!Object.entries(tables).every((table) => table[0] === LOG_TABLE || holds(table))) return false;
  const counts = await Promise.all(COUNTED_TABLES.map((table) => countUpTo(parts, table, digest.sequence)));
  return COUNTED_TABLES.every((table, at) => counts[at] === (digest.counts[table] ?? 0));
}

/** Counts a large table's rows up to a sequence, which opens at most one of its parts. */
async function countUpTo(parts, table, sequence) {
  const own = parts.filter((part) => part.table === table);
  const whole = own.filter(({ last }) => last <= sequence);
  const partly = (await own[whole.length]?.read().catch(() => [])) ?? [];
  return sum(whole, ({ rows }) => rows) + partly.filter((row) => row.sequence <= sequence).length;
}

/** A history's rows in order. The undated go as late as they can on the device in use, else as early. */
function timeline({ tables }, isInUse) {
  const entries = Object.entries(tables).flatMap(([table, rows]) => rows.map((row) => ({ table, row })));
  let undatedMs = isInUse ? Number.MAX_SAFE_INTEGER : 0;
  for (const entry of entries.sort((a, b) => b.row.sequence - a.row.sequence)) {
    entry.sequence = entry.row.sequence;
    entry.placeMs = momentOf(entry.row) ?? undatedMs;
    if (isInUse) undatedMs = entry.placeMs;
  }
  return entries.reverse();
}

/** Higher for the better copy of a row: the later, the one summed from more repetitions, the dated. */
function stateOf(row) {
  return [...progressOf(row), row.summary?.done ?? 0, isKnown(row.date.time), !row.isUnfiled];
}

/**
 * Gives the `tables`, `counts`, `parts` and `lost_sessions` of several histories together: each row once, in its latest state.
 * They are interleaved by date, keeping the order of each. The last is that of the device in use.
 */
export function mergeTables(histories) {
  const parts = histories.flatMap((history) => history.parts);
  const standIns = groupBy(
    histories.flatMap((history) => history.lost_sessions),
    ({ id }) => id,
  );
  const details = { parts, lost_sessions: [...standIns.values()].map((some) => highest(some, stateOf)) };
  if (histories.length === 1) return { tables: histories[0].tables, counts: histories[0].counts, ...details };
  const byId = new Map();
  for (const history of histories) {
    let placeMs = 0;
    for (const entry of timeline(history, history === histories.at(-1))) {
      const known = byId.get(entry.row.id);
      placeMs = Math.max(placeMs, (known ?? entry).placeMs);
      if (known) known.row = highest([entry.row, known.row], stateOf);
      else byId.set(entry.row.id, { ...entry, placeMs });
    }
  }
  const tables = Object.fromEntries(Object.keys(histories[0].tables).map((name) => [name, []]));
  let sequence = 0;
  for (const entry of [...byId.values()].sort((a, b) => a.placeMs - b.placeMs)) {
    sequence = Math.max(sequence + 1, entry.sequence);
    tables[entry.table].push({ ...entry.row, sequence });
    // Leaves room for a session's details, which `csv.js` numbers.
    if (entry.table === "sessions") sequence += sum(COUNTED_TABLES, (table) => detailCount(entry.row, table));
  }
  const counts = Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.length]));
  return { tables, counts, ...details };
}
