// Dates are the patient's own, whatever the clinic's time zone. A day is a count from 1970.

const DAY_MS = 86_400_000;
const WEEKDAYS = PLAN_SCHEMA.$defs.Day.enum;

/** What the clock on the wall read, as if that were UTC. */
function wallMs(isoTime) {
  return Date.parse(`${isoTime.slice(0, 19)}Z`);
}

function dayOf(ms) {
  return Math.floor(ms / DAY_MS);
}

function weekdayOf(day) {
  return WEEKDAYS[(new Date(day * DAY_MS).getUTCDay() + 6) % 7];
}

function isoDate(day) {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

function dayFormat(options) {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (day) => format.format(day * DAY_MS).replace(",", "");
}

const shortDate = dayFormat({ day: "numeric", month: "short" });
const longDate = dayFormat({ day: "numeric", month: "short", year: "numeric" });
const monthDate = dayFormat({ month: "short", year: "numeric" });
const weekdayDate = dayFormat({ weekday: "short", day: "numeric" });
const fullDate = dayFormat({ weekday: "short", day: "numeric", month: "short", year: "numeric" });

function dayText({ when }) {
  return isKnown(when.ms) ? longDate(when.from) : "Undated";
}

function whenText({ when }) {
  if (isKnown(when.ms)) return `${fullDate(when.from)}, ${new Date(when.ms).toISOString().slice(11, 16)}`;
  const [after, before] = [when.from, when.to].map((day) => Number.isFinite(day) && shortDate(day));
  if (after && before) return `Undated, ${after} to ${before}`;
  if (after || before) return after ? `Undated, from ${after}` : `Undated, up to ${before}`;
  return "Undated";
}
