// The findings in words, for both the first page and the clinical notes.

import { groupBy, isKnown } from "../base/arithmetic.js";
import { dayOf, dayText, longDate, wallMs } from "../base/calendar.js";
import {
  counted,
  DOSE_CHANGE_NAMES,
  durationText,
  exerciseTitle,
  figure,
  HEALTH_NAMES,
  nameIn,
  percent,
  REST_CHANGE_NAMES,
  whole,
} from "../base/wording.js";
import { planChanges } from "../records/changes.js";

export function patientTitle({ patient }) {
  return patient ? `Patient ${patient}` : "Report";
}

/** Tells apart two people with one code: by when the device was set up, and by how its exports are named. */
export function setUpText({ setUpAt, enrolment }) {
  const name = `edge-coach-${enrolment.slice(0, 8)}`;
  return setUpAt ? `set up on ${longDate(dayOf(wallMs(setUpAt)))} (${name})` : `exported as ${name}`;
}

export function periodText({ from, to }) {
  return Number.isFinite(from)
    ? `${longDate(from)} to ${longDate(to)}`
    : "All results; the clock was never set";
}

export function undatedText({ straddling }) {
  return straddling
    ? `Includes ${counted(straddling, "undated visit")} that may lie outside this period.`
    : null;
}

export function noVisitsText(lastVisit) {
  if (!lastVisit) return "No visits yet";
  return isKnown(lastVisit.when.ms) ? `No visit since ${dayText(lastVisit)}` : "No visits";
}

export function salvagedText({ salvaged }) {
  if (!salvaged) return null;
  const lost = `Damage on the device lost the exercise of ${counted(salvaged, "repetition")}.`;
  return `${lost} They count in the dose only, and have no exercise in the spreadsheet.`;
}

export function answersText({ visits, lastVisitBefore, answers: { askedOfPain, lowEnergy, tiredAfter } }) {
  if (!visits.length) return `${noVisitsText(lastVisitBefore)}, so nothing is known of pain.`;
  const asked = `The pain question was answered in ${whole(askedOfPain)} of ${counted(visits.length, "visit")}.`;
  const tiredness = [
    lowEnergy && `Low energy before ${counted(lowEnergy, "visit")}.`,
    tiredAfter && `Tired after ${counted(tiredAfter, "visit")}.`,
  ];
  return [asked, ...tiredness.filter(Boolean)].join(" ");
}

export function noConcernText({ answers }) {
  return answers.askedOfPain ? "No pain reported, and no early stops" : "Pain not known; no early stops";
}

export function earlierAlertsText(alerts) {
  const kinds = [...groupBy(alerts, ({ title }) => title)];
  return kinds
    .map(([title, some]) => `${title} (${some.map(({ visit }) => dayText(visit)).join(", ")}).`)
    .join(" ");
}

/** Says what a plan that was saved after the export changes. Null if `latest` is the device's own. */
export function undeliveredText({ plan }, latest) {
  if (latest.revision <= plan.revision) return null;
  const changes = planChanges(plan, latest).join("; ") || "no change";
  return `Plan ${latest.revision} is saved, but the device did not have it at this export: ${changes}.`;
}

export function doseText(dose) {
  const { done, prescribed, extra, unplaced, daysActive, daysDue, otherDays, movingS, practiceS } = dose;
  if (!prescribed && !extra && !unplaced) return "No exercise is recorded in this period.";
  if (!prescribed)
    return `${counted(extra + unplaced, "repetition")}, none of them on a day known to be prescribed.`;
  const more = extra ? `, and ${whole(extra)} beyond the plan` : "";
  const others = otherDays ? ` and on ${counted(otherDays, "other day")}` : "";
  const days = `Exercised on ${whole(daysActive)} of ${counted(daysDue, "prescribed day")}${others}`;
  const time = isKnown(practiceS)
    ? `${durationText(practiceS)} of practice`
    : `${durationText(movingS)} moving`;
  return `${whole(done)} of ${counted(prescribed, "repetition")}${more}. ${days}; ${time}.`;
}

/** Says how a growing dose went, and what held it back. Null if the plan does not let it grow. */
export function doseStepsText({ steps }) {
  if (!steps) return null;
  const { from, to, heldBack } = steps;
  const level = from === to ? `stayed at ${whole(to)}` : `went from ${whole(from)} to ${whole(to)}`;
  const reasons = heldBack.map(
    ({ reason, days }) => `${nameIn(DOSE_CHANGE_NAMES, reason)} (${counted(days, "day")})`,
  );
  return `The daily dose ${level}.${reasons.length ? ` Held back by ${reasons.join(", ")}.` : ""}`;
}

/** Says on how many days the coach itself asked for less, or for nothing. */
export function easedDaysText({ daysShortened, daysHeld }) {
  const sentences = [
    daysShortened && `The coach asked for less on ${counted(daysShortened, "day")}, for pain or low energy.`,
    daysHeld && `${counted(daysHeld, "day")} on hold for pain, and not counted as prescribed.`,
  ];
  return sentences.filter(Boolean).join(" ") || null;
}

export function holdText({ on_hold: isOnHold }) {
  return isOnHold
    ? "Exercise is on hold after repeated strong pain, and the patient was told to call you. " +
        "It goes on only when the device gets a new plan, changed or not."
    : null;
}

export function restChangesText({ restChanges }) {
  return restChanges
    .map(({ kind, count }) => `${nameIn(REST_CHANGE_NAMES, kind)} (${whole(count)})`)
    .join(", ");
}

export function exerciseDoseText({ done, prescribed, extra, total }) {
  if (!prescribed) return whole(total);
  return `${whole(done)} of ${whole(prescribed)}${extra ? `, +${whole(extra)}` : ""}`;
}

export function unknownDaysText({ prescribed, unplaced, daysUnknown }) {
  const days = daysUnknown ? `${counted(daysUnknown, "day")} counted as neither done nor missed` : "";
  const extra = prescribed && unplaced ? `${counted(unplaced, "more repetition")} done on unknown days` : "";
  const parts = [days, extra].filter(Boolean);
  return parts.length ? `The device's clock was not set: ${parts.join("; ")}.` : null;
}

export function tallyText({ flagged, judged, share }) {
  return judged ? `${percent(share)} (${whole(flagged)} of ${whole(judged)})` : "not judged";
}

export function setUpTitle({ exercise, side, view }, others) {
  const differs = (key, own) => others.some((other) => other.exercise === exercise && other[key] !== own);
  const details = [differs("side", side) && `${side} arm`, differs("view", view) && `${view} view`];
  return [exerciseTitle(exercise), ...details.filter(Boolean)].join(", ");
}

export function levelsText({ measure: { digits, unit }, first, last, change }) {
  return (isKnown(change) ? [first, last] : [last]).map((value) => figure(value, digits, unit)).join(" → ");
}

export function verdictText({ measure: { digits, unit }, verdict, noise }) {
  if (!verdict) return "too few sessions to tell";
  const limit = `±${figure(noise, digits, unit)}`;
  return verdict === "steady" ? `within noise ${limit}` : `${verdict}, beyond noise ${limit}`;
}

export function unjudgedText({ total, unscored, withoutSmoothness }) {
  const smoothness = withoutSmoothness
    ? ` Smoothness, which a slow device cannot measure, is unknown for ${whole(withoutSmoothness)}.`
    : "";
  const scores = unscored
    ? `${whole(unscored)} of ${counted(total, "repetition")} could not be scored.`
    : "Every repetition has a score.";
  return scores + smoothness;
}

export function faultsText(faults) {
  const listed = [...faults].map(([kind, rows]) => `${nameIn(HEALTH_NAMES, kind)} (${rows.length})`);
  return `Device faults: ${listed.join("; ")}.`;
}

export function leftOutText(count) {
  return `${counted(count, "session")} left out of the compensation figures and trends.`;
}
