// One patient's results, with their tables linked and dated.

import { groupBy, isKnown } from "../base/arithmetic.js";
import { dayOf, wallMs } from "../base/calendar.js";
import { storedValue, storeValue } from "../base/page.js";
import { sentenceCase } from "../base/wording.js";
import { PRODUCT } from "../product.js";
import { whenOf } from "./periods.js";

export const LOST_EXERCISE = "unknown_exercise"; // of repetitions that were salvaged without their session
export const CHECK_UPS = Object.entries(PRODUCT.checkUpTables).map(([name, table]) => ({
  title: sentenceCase(name),
  table,
}));

export function linkRecord(results) {
  const tables = { ...results.tables };
  const exportedMs = results.clock_trusted ? wallMs(results.time) : null;
  const dated = Object.entries(tables).flatMap(([name, rows]) => (name === "answers" ? [] : rows)); // an answer is dated by its visit
  for (const row of dated) row.when = whenOf(row);
  tables.visits = [...tables.visits, ...lostVisits(tables)].sort((a, b) => a.sequence - b.sequence);
  linkVisits(tables);
  const salvagedSessions = lostSessions(tables, results.lost_sessions);
  const dayAmong = (rows, pick) => {
    const knownMs = [exportedMs, ...rows.map(({ when }) => when.ms)].filter(isKnown);
    return knownMs.length ? dayOf(knownMs.reduce((a, b) => pick(a, b))) : null;
  };
  // A replaced device that is switched on later logs that, and says nothing of the patient's days.
  const log = new Set(isKnown(exportedMs) ? tables.health : []);
  const lived = dated.filter((row) => !log.has(row));
  const [firstDay, lastDay] = [dayAmong(dated, Math.min), dayAmong(lived, Math.max)];
  return { ...results, tables, salvagedSessions, exportedMs, firstDay, lastDay };
}

/** Makes a stand-in for each visit that a salvage lost, so that the pain reported in it is still shown. */
function lostVisits(tables) {
  const parts = ["answers", "sessions", ...CHECK_UPS.map(({ table }) => table)].flatMap(
    (name) => tables[name],
  );
  const known = new Set(tables.visits.map(({ id }) => id));
  const orphans = parts.filter((row) => !known.has(row.visit_id));
  return [...groupBy(orphans, (row) => row.visit_id)].map(([id, [first]]) => ({
    id,
    isStandIn: true,
    sequence: first.sequence,
    when: whenOf(first),
  }));
}

/** The stand-ins for sessions that a salvage lost, but for any that another export still has. */
function lostSessions({ sessions }, standIns) {
  const known = new Set(sessions.map(({ id }) => id));
  return standIns
    .filter(({ id }) => !known.has(id))
    .map((each) => ({ ...each, exercise: LOST_EXERCISE, when: whenOf(each) }));
}

function linkVisits(tables) {
  const { visits, sessions, answers, plans } = tables;
  const attempts = CHECK_UPS.flatMap(({ title, table }) => tables[table].map((row) => ({ ...row, title })));
  const [sessionsOf, answersOf, attemptsOf] = [sessions, answers, attempts].map((rows) =>
    groupBy(rows, (row) => row.visit_id),
  );
  const planOf = new Map(plans.map((row) => [row.id, row.content]));
  for (const visit of visits) {
    visit.sessions = sessionsOf.get(visit.id) ?? [];
    visit.answers = answersOf.get(visit.id) ?? [];
    visit.checkUps = attemptsOf.get(visit.id) ?? [];
    visit.plan = planOf.get(visit.plan_id);
  }
}

export function everySession({ tables, salvagedSessions }) {
  return [...tables.sessions, ...salvagedSessions];
}

/** The ids of the sessions that the therapist has left out of the trends. */
export function leftOutIds() {
  return new Set(storedValue("left-out"));
}

export function setLeftOut(session, isLeftOut) {
  const ids = leftOutIds();
  ids[isLeftOut ? "add" : "delete"](session.id);
  storeValue("left-out", [...ids]);
}

export function withoutLeftOut(sessions) {
  const ids = leftOutIds();
  return sessions.filter((session) => !ids.has(session.id));
}
