// Periods of days, and which rows may lie in them.

import { isKnown } from "../base/arithmetic.js";
import { dayOf, wallMs } from "../base/calendar.js";

/** A row's `date` as numbers: its time `ms`, which may be null, and the days `from` and `to` that bound it. */
export function whenOf({ date }) {
  if (date.time) {
    const ms = wallMs(date.time);
    return { ms, from: dayOf(ms), to: dayOf(ms) };
  }
  const bound = (day, otherwise) => (day ? dayOf(Date.parse(day)) : otherwise);
  return { ms: null, from: bound(date.earliest_day, -Infinity), to: bound(date.latest_day, Infinity) };
}

/** The days that end on `lastDay`. With no trusted date at all, a period is everything. */
export function lastDays(count, lastDay) {
  return isKnown(lastDay) ? { from: lastDay - count + 1, to: lastDay } : { from: -Infinity, to: Infinity };
}

export function overlaps(period, when) {
  return when.to >= period.from && when.from <= period.to;
}

/** The rows that may lie in a period. */
export function within(period, rows) {
  return rows.filter(({ when }) => overlaps(period, when));
}

export function priorTo(period, rows) {
  return rows.filter(({ when }) => when.to < period.from);
}
