// Days and their wording. A day is a count from 1970, in the patient's time zone and not the clinic's.

import { PLAN_SCHEMA } from "../product.js";
import { isKnown } from "./arithmetic.js";

const DAY_MS = 86_400_000;
export const WEEKDAYS = PLAN_SCHEMA.$defs.Day.enum;

/** What the clock on the wall read, as if that were UTC. */
export function wallMs(isoTime) {
  return Date.parse(`${isoTime.slice(0, 19)}Z`);
}

/** What this computer's clock reads, likewise. */
export function wallNowMs() {
  return Date.now() - 60_000 * new Date().getTimezoneOffset();
}

export function dayOf(ms) {
  return Math.floor(ms / DAY_MS);
}

export function weekdayOf(day) {
  return WEEKDAYS[(new Date(day * DAY_MS).getUTCDay() + 6) % 7];
}

export function isoDate(day) {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

function dayFormat(options) {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (day) => format.format(day * DAY_MS).replace(",", "");
}

export const shortDate = dayFormat({ day: "numeric", month: "short" });
export const longDate = dayFormat({ day: "numeric", month: "short", year: "numeric" });
export const monthDate = dayFormat({ month: "short", year: "numeric" });
export const weekdayDate = dayFormat({ weekday: "short", day: "numeric" });
const fullDate = dayFormat({ weekday: "short", day: "numeric", month: "short", year: "numeric" });

export function dayText({ when }) {
  return isKnown(when.ms) ? longDate(when.from) : "Undated";
}

export function whenText({ when }) {
  if (isKnown(when.ms)) return `${fullDate(when.from)}, ${new Date(when.ms).toISOString().slice(11, 16)}`;
  const [after, before] = [when.from, when.to].map((day) => Number.isFinite(day) && shortDate(day));
  if (after && before) return `Undated, ${after} to ${before}`;
  if (after || before) return after ? `Undated, from ${after}` : `Undated, up to ${before}`;
  return "Undated";
}
