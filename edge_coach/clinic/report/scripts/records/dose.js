// Repetitions done against those prescribed. More of one exercise, or on one day, makes up for no other.
// A day counts as missed only if it is known to be.

import { groupBy, isKnown, sum } from "../base/arithmetic.js";
import { weekdayOf } from "../base/calendar.js";
import { within } from "./periods.js";
import { everySession, LOST_EXERCISE } from "./record.js";

/** Each day of the period since the first visit, with its `status`, its amounts and those of its `exercises`. */
function doseDays(record, period) {
  const { visits } = record.tables;
  const sessions = dosedSessions(record);
  const dated = visits.filter((visit) => isKnown(visit.when.ms));
  if (!dated.length) return [];
  const sessionsOn = groupBy(
    sessions.filter(({ when }) => isKnown(when.ms)),
    ({ when }) => when.from,
  );
  const inDoubt = doubtfulDays(sessions);
  const dueOn = dueFinder(sessions);
  const isHeld = heldDays(dated);
  const days = [];
  let latest = 0;
  for (let day = Math.max(period.from, dated[0].when.from); day <= period.to; day++) {
    while (dated[latest + 1]?.when.from <= day) latest++;
    const { plan = record.plan, plan_id: planId } = dated[latest];
    const [due, made] = [dueOn(day, plan, planId), sessionsOn.get(day) ?? []];
    const isDue = plan.days.includes(weekdayOf(day));
    const held = isDue && !doneIn(made) && isHeld(day);
    const exercises = exercisesOfDay(isDue && !held ? due : [], made);
    const isShortened = made.some(({ shorter, gentle }) => shorter || gentle);
    const changes = [...new Set(made.map((session) => session.dose_change).filter(Boolean))];
    const found = { day, exercises, ...amountsOf(exercises), daily: prescribedIn(due), changes, isShortened };
    days.push({ ...found, status: held ? "held" : dayStatus(found, inDoubt(day), day >= record.lastDay) });
  }
  return days;
}

/** Gives a function from a day to a plan's exercises, each at the dose that it had grown to by then. */
function dueFinder(sessions) {
  const stepped = sessions.filter(({ day_dose: dose, when }) => dose && isKnown(when.ms));
  const byListing = groupBy(stepped, (session) => `${session.plan_id} ${session.exercise_index}`);
  return (day, { exercises }, planId) =>
    exercises.map((each, at) => {
      const latest = byListing.get(`${planId} ${at}`)?.findLast(({ when }) => when.from <= day);
      return { ...each, ...latest?.day_dose };
    });
}

/** For each exercise that was due or done: how many were `prescribed`, `done` of those, and `extra`. */
function exercisesOfDay(due, sessions) {
  const [asked, made] = [groupBy(due, ({ name }) => name), groupBy(sessions, ({ exercise }) => exercise)];
  const exercises = [...new Set([...asked.keys(), ...made.keys()])].map((name) => {
    const [prescribed, total] = [prescribedIn(asked.get(name) ?? []), doneIn(made.get(name) ?? [])];
    return { name, prescribed, done: Math.min(total, prescribed), extra: Math.max(total - prescribed, 0) };
  });
  const lost = exercises.find(({ name }) => name === LOST_EXERCISE);
  if (lost) {
    // They may have been any exercise, so they count for whatever is short.
    lost.done = Math.min(
      lost.extra,
      sum(exercises, ({ prescribed, done }) => prescribed - done),
    );
    lost.extra -= lost.done;
  }
  return exercises;
}

function amountsOf(parts) {
  return Object.fromEntries(
    ["prescribed", "done", "extra"].map((key) => [key, sum(parts, (part) => part[key])]),
  );
}

/** Every session but the stand-ins of which only corrections are left. */
function dosedSessions(record) {
  return everySession(record).filter(({ exercise, summary }) => exercise !== LOST_EXERCISE || summary.done);
}

/** Whether the coach allowed no exercise on a day: after repeated pain, and before a visit under a new plan. */
function heldDays(datedVisits) {
  const began = datedVisits.filter(({ answers }) => answers.some(({ hold }) => hold === "repeated_pain"));
  const spans = began.map(({ when, sequence, plan_id: planId }) => {
    const next = datedVisits.find((visit) => visit.sequence > sequence && visit.plan_id !== planId);
    return { after: when.from, before: next?.when.from ?? Infinity };
  });
  return (day) => spans.some(({ after, before }) => after < day && day < before);
}

/** Whether an undated session may have been on a day. */
function doubtfulDays(sessions) {
  const undated = sessions.filter((session) => !isKnown(session.when.ms) && session.summary.done);
  const spans = [...new Map(undated.map(({ when }) => [`${when.from} ${when.to}`, when])).values()];
  return (day) => spans.some(({ from, to }) => from <= day && day <= to);
}

function dayStatus({ done, prescribed, extra }, isInDoubt, isStillOpen) {
  if (!prescribed) return extra ? "extra" : "rest";
  if (done >= prescribed) return "done";
  if (done || extra) return "part";
  if (isInDoubt) return "unknown";
  return isStillOpen ? "open" : "missed";
}

export function isSettled({ status }) {
  return status !== "unknown" && status !== "open";
}

export function prescribedIn(exercises) {
  return sum(exercises, ({ sets, repetitions }) => sets * repetitions);
}

/** Counts repetitions. */
export function doneIn(sessions) {
  return sum(sessions, ({ summary }) => summary.done);
}

/** Sums a period's dose. `unplaced` repetitions were done, but on no known day. */
export function doseOf(record, period) {
  const days = doseDays(record, period);
  const settled = days.filter(isSettled);
  const sessions = within(period, dosedSessions(record));
  const count = (...statuses) => days.filter(({ status }) => statuses.includes(status)).length;
  const amounts = amountsOf(settled);
  return {
    days,
    ...amounts,
    unplaced: doneIn(sessions) - amounts.done - amounts.extra,
    daysDue: count("done", "part", "missed"),
    daysActive: count("done", "part"),
    otherDays: count("extra"),
    daysShortened: days.filter(({ isShortened }) => isShortened).length,
    daysHeld: count("held"),
    daysUnknown: count("unknown"),
    movingS: sum(sessions, ({ totals }) => totals.moving_s),
    practiceS: sessions.every((each) => isKnown(each.practice_s))
      ? sum(sessions, (each) => each.practice_s)
      : null,
    exercises: doseByExercise(settled, sessions),
    steps: stepsOf(days),
  };
}

/** Where a growing dose began and ended, and on how many days each reason kept it from growing. */
function stepsOf(days) {
  const stepped = days.filter(({ changes }) => changes.length);
  if (!stepped.length) return null;
  const reasons = stepped.flatMap(({ changes }) => changes).filter((reason) => reason !== "grown");
  const heldBack = [...groupBy(reasons, (reason) => reason)].map(([reason, some]) => ({
    reason,
    days: some.length,
  }));
  return { from: days[0].daily, to: days.at(-1).daily, heldBack };
}

function doseByExercise(settledDays, sessions) {
  const placed = groupBy(
    settledDays.flatMap((day) => day.exercises),
    ({ name }) => name,
  );
  const all = groupBy(sessions, ({ exercise }) => exercise);
  return [...new Set([...placed.keys(), ...all.keys()])].map((name) => ({
    name,
    ...amountsOf(placed.get(name) ?? []),
    total: doneIn(all.get(name) ?? []),
  }));
}
