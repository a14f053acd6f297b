// All that the first page and the notes say of one period.

import { groupBy } from "../base/arithmetic.js";
import { RECENT_DAYS } from "../product.js";
import { changesOf, pendingChanges } from "./changes.js";
import { compensationOf, unjudgedOf } from "./compensation.js";
import { answerCounts, concernsOf } from "./concerns.js";
import { doneIn, doseOf } from "./dose.js";
import { lastDays, priorTo, within } from "./periods.js";
import { CHECK_UPS, withoutLeftOut } from "./record.js";
import { recoveryOf } from "./recovery.js";
import { techniqueByExercise } from "./technique.js";
import { trendsOf } from "./trends.js";

const ROUTINE_HEALTH = ["started", "stopped", "log"];

export function findingsOf(record, period) {
  const { visits, sessions, health } = record.tables;
  const [shownVisits, shown] = [within(period, visits), within(period, sessions)];
  const trusted = withoutLeftOut(shown);
  const previous = lastDays(period.to - period.from + 1, period.from - 1);
  return {
    visits: shownVisits,
    lastVisitBefore: priorTo(period, visits).at(-1),
    salvaged: doneIn(within(period, record.salvagedSessions)),
    straddling: shownVisits.filter(({ when }) => when.from < period.from || when.to > period.to).length,
    leftOut: shown.length - trusted.length,
    concerns: concernsOf(shownVisits),
    earlierAlerts: earlierAlertsOf(record, period),
    answers: answerCounts(shownVisits),
    recovery: recoveryOf(record, period),
    dose: doseOf(record, period),
    compensation: compensationOf(trusted),
    compensationBefore: compensationOf(withoutLeftOut(within(previous, priorTo(period, sessions)))),
    technique: techniqueByExercise(trusted),
    trends: trendsOf(record, period),
    unjudged: unjudgedOf(shown),
    faults: groupBy(within(period, health).filter(isFault), ({ kind }) => kind),
    changes: changesOf(record, period),
    pendingChanges: pendingChanges(record),
    checkUps: checkUpsOf(record, period).filter(({ table }) => table !== "reach_tests"), // that is `recovery`
  };
}

/** The grave concerns before a period. A last visit counts however old: it may be why there was no other. */
export function earlierAlertsOf({ tables: { visits } }, period) {
  const earlier = priorTo(period, visits);
  const recent = within(lastDays(RECENT_DAYS, period.to), earlier);
  const listed = recent.length || within(period, visits).length ? recent : earlier.slice(-1);
  return concernsOf(listed).filter(({ tone }) => tone === "alert");
}

export function isFault({ kind, cleared }) {
  return !cleared && !ROUTINE_HEALTH.includes(kind);
}

/** Each check-up that has `rows` in the period, or `earlier` ones. */
export function checkUpsOf({ tables }, period) {
  return CHECK_UPS.map((each) => ({
    ...each,
    rows: within(period, tables[each.table]),
    earlier: priorTo(period, tables[each.table]),
  })).filter(({ rows, earlier }) => rows.length || earlier.length);
}
