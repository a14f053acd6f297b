// Joins the exports of one patient into one history, as `clinic/merge.py` does.

import { groupBy, isKnown, sum } from "../base/arithmetic.js";

const UNMERGED = ["health"]; // the oldest rows are dropped, so their count says nothing

/** Compares two lists of numbers, by the first place in which they differ. */
function compare(a, b) {
  return a.map((each, at) => each - b[at]).find(Boolean) ?? 0;
}

function highest(items, keysOf) {
  return items.reduce((best, each) => (compare(keysOf(each), keysOf(best)) > 0 ? each : best));
}

/** Higher for the later state of a row. A replacement calls a visit interrupted that the old device finished. */
function progressOf({ duration_s: seconds, ended, stop_reason: reason, summary }) {
  const explained = { interrupted: -1, pain: 1, tired: 1 }[reason];
  return [seconds, ended, explained, summary?.done].map((each) => Number(each ?? 0));
}

function momentOf(row) {
  return row.date.time ? Date.parse(row.date.time) : null;
}

export function setUpMsOf({ set_up_at: time }) {
  return time ? Date.parse(time) : 0;
}

/** The newest export of the device in use: the one that was set up or visited last. */
export function inUse(exports) {
  const newness = ({ digest }) => [digest.sequence, digest.plan.revision, Date.parse(digest.time)];
  const activity = (each) => {
    const setUpMs = setUpMsOf(each.digest);
    return [Math.max(setUpMs, ...each.digest.tables.visits.map(momentOf)), setUpMs, ...newness(each)];
  };
  const devices = groupBy(exports, ({ device, digest }) => `${device.enrolment} ${digest.set_up_at}`);
  return highest(
    [...devices.values()].map((each) => highest(each, newness)),
    activity,
  );
}

/** Whether some results begin with all of the export that has this digest, which then need not be opened. */
export function beginsWith({ tables, sequence }, digest) {
  const holds = ([name, rows]) => {
    const last = digest.tables[name].at(-1);
    const own = last && rows.findLast((row) => row.sequence <= last.sequence);
    return (
      sum(rows, (row) => row.sequence <= digest.sequence) === (digest.counts[name] ?? 0) &&
      (!last || (own?.id === last.id && compare(progressOf(own), progressOf(last)) >= 0))
    );
  };
  const compared = Object.entries(tables).filter(([name]) => !UNMERGED.includes(name));
  return sequence >= digest.sequence && compared.every(holds);
}

/** An export's rows in its own order, each with a time to sort by: that of the next row with a date. */
function timeline({ tables }) {
  const entries = Object.entries(tables).flatMap(([table, rows]) => rows.map((row) => ({ table, row })));
  let ms = Number.MAX_SAFE_INTEGER;
  for (const entry of entries.sort((a, b) => b.row.sequence - a.row.sequence)) {
    entry.ms = ms = Math.min(ms, momentOf(entry.row) ?? ms);
  }
  return entries.reverse();
}

/**
 * Gives the `tables` and `counts` of several exports together: each row once, in its latest state.
 * Rows are in the order of their dates, and those of the earlier export first where no date says otherwise.
 */
export function mergeTables(histories) {
  if (histories.length === 1) return { tables: histories[0].tables, counts: histories[0].counts };
  const byId = new Map();
  for (const entry of histories.flatMap(timeline)) {
    const known = byId.get(entry.row.id);
    const stateOf = ({ row }) => [...progressOf(row), isKnown(momentOf(row))];
    if (known) known.row = highest([known, entry], stateOf).row;
    else byId.set(entry.row.id, entry);
  }
  const tables = Object.fromEntries(Object.keys(histories[0].tables).map((name) => [name, []]));
  let sequence = 0;
  for (const { table, row } of [...byId.values()].sort((a, b) => a.ms - b.ms)) {
    sequence = Math.max(sequence + 1, row.sequence);
    tables[table].push({ ...row, sequence });
  }
  const counts = Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.length]));
  return { tables, counts };
}
