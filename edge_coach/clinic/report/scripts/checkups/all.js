// The check-ups' sections of the report, by table. Each is `{summary(rows), render(rows)}`.
// Both functions get the table's rows in the period, oldest first, and at least one.

import { dayText } from "../base/calendar.js";
import { BALANCE_SECTION } from "./balance.js";
import { FACE_SECTION } from "./face.js";
import { REACH_SECTION } from "./reach.js";

const SECTIONS = { reach_tests: REACH_SECTION, balance_checks: BALANCE_SECTION, face_checks: FACE_SECTION };

export function checkUpSummary({ table, rows, earlier }) {
  if (!rows.length) return `None in this period. The last attempt before it: ${dayText(earlier.at(-1))}.`;
  return SECTIONS[table].summary(rows);
}

export function checkUpView({ table, rows }) {
  return SECTIONS[table].render(rows);
}
