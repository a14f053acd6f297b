// Sums up each patient's last week, and ranks the caseload by who needs the therapist first.

import { isKnown, ratio } from "../base/arithmetic.js";
import { WEEK_DAYS } from "../product.js";
import { compensationOf } from "./compensation.js";
import { answerCounts, CONCERNS, concernsOf } from "./concerns.js";
import { doseOf } from "./dose.js";
import { earlierAlertsOf } from "./findings.js";
import { lastDays, within } from "./periods.js";
import { withoutLeftOut } from "./record.js";
import { recoveryOf } from "./recovery.js";

const CURRENT_DAYS = 2 * WEEK_DAYS; // an export further behind the stick's newest is old

/** Adds the last week to each `{record}`, and sorts them. `today` bounds a device's clock that runs ahead. */
export function rankedCases(patients, today) {
  const exportDay = ({ record }) => (isKnown(record.exportedMs) ? record.lastDay : null);
  const newest = Math.min(today, Math.max(...patients.map(exportDay).filter(isKnown)));
  const isOld = (patient) => (exportDay(patient) ?? newest) < newest - CURRENT_DAYS;
  return patients
    .map((each) => ({ ...each, ...lastWeekOf(each.record), isOld: isOld(each) }))
    .sort(byUrgency);
}

function lastWeekOf(record) {
  const week = lastDays(WEEK_DAYS, record.lastDay);
  const visits = within(week, record.tables.visits);
  return {
    visits,
    concerns: concernsOf(visits),
    earlierAlerts: earlierAlertsOf(record, week),
    answers: answerCounts(visits),
    recovery: recoveryOf(record, week),
    dose: doseOf(record, week),
    compensation: compensationOf(withoutLeftOut(within(week, record.tables.sessions))),
  };
}

export function hasWarningSign({ concerns, earlierAlerts }) {
  return [...concerns, ...earlierAlerts].some(({ rank }) => rank === 0);
}

function byUrgency(a, b) {
  const [ofA, ofB] = [a, b].map(urgencyKeys);
  const difference = ofA.map((key, at) => key - ofB[at]).find(Boolean);
  return difference ?? a.record.patient.localeCompare(b.record.patient);
}

/** What ranks a patient, the weightiest first. Lower is more urgent. */
function urgencyKeys({ record, concerns, earlierAlerts, visits, dose, isOld }) {
  const gravest = (some) => Math.min(CONCERNS.length, ...some.map(({ rank }) => rank));
  const worrying = [...concerns.filter(({ tone }) => tone !== "plain"), ...earlierAlerts];
  return [
    Number(!hasWarningSign({ concerns, earlierAlerts })),
    Number(isOld),
    Number(!record.on_hold),
    gravest(worrying),
    Number(gravest(concerns) > gravest(worrying)), // this week's before an earlier one's
    Math.sign(visits.length),
    gravest(concerns),
    -concerns.filter(({ rank }) => rank === gravest(concerns)).length,
    ratio(dose.done, dose.prescribed) ?? 0,
  ];
}
