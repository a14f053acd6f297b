// Repetitions done against those prescribed. More of one exercise, or on one day, makes up for no other.
// A day counts as missed only if it is known to be.

import { groupBy, isKnown, ratio, sum } from "../base/arithmetic.js";
import { weekdayOf } from "../base/calendar.js";
import { within } from "./periods.js";
import { repetitionsOf } from "./record.js";

const LOST_EXERCISE = "unknown_exercise"; // of repetitions that were salvaged without their session

/** Each day of the period since the first visit, with its `status`, its amounts and those of its `exercises`. */
function doseDays(record, period) {
  const { visits } = record.tables;
  const sessions = everySession(record);
  const dated = visits.filter((visit) => isKnown(visit.when.ms));
  if (!dated.length) return [];
  const sessionsOn = groupBy(
    sessions.filter(({ when }) => isKnown(when.ms)),
    ({ when }) => when.from,
  );
  const inDoubt = doubtfulDays(sessions);
  const days = [];
  let latest = 0;
  for (let day = Math.max(period.from, dated[0].when.from); day <= period.to; day++) {
    while (dated[latest + 1]?.when.from <= day) latest++;
    const plan = dated[latest].plan ?? record.plan;
    const due = plan.days.includes(weekdayOf(day)) ? plan.exercises : [];
    const exercises = exercisesOfDay(due, sessionsOn.get(day) ?? []);
    const found = { day, exercises, ...amountsOf(exercises) };
    days.push({ ...found, status: dayStatus(found, inDoubt(day), day >= record.lastDay) });
  }
  return days;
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

function everySession({ tables, salvagedSessions }) {
  return [...tables.sessions, ...salvagedSessions];
}

/** Whether an undated session may have been on a day. */
function doubtfulDays(sessions) {
  const undated = sessions.filter((session) => !isKnown(session.when.ms) && session.repetitions.length);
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

function prescribedIn(exercises) {
  return sum(exercises, ({ sets, repetitions }) => sets * repetitions);
}

export function doneIn(sessions) {
  return sum(sessions, (session) => session.repetitions.length);
}

/** Sums a period's dose. `unplaced` repetitions were done, but on no known day. */
export function doseOf(record, period) {
  const days = doseDays(record, period);
  const settled = days.filter(isSettled);
  const sessions = within(period, everySession(record));
  const count = (...statuses) => days.filter(({ status }) => statuses.includes(status)).length;
  const amounts = amountsOf(settled);
  return {
    days,
    ...amounts,
    unplaced: doneIn(sessions) - amounts.done - amounts.extra,
    daysDue: count("done", "part", "missed"),
    daysActive: count("done", "part"),
    otherDays: count("extra"),
    daysUnknown: count("unknown"),
    movingS: sum(repetitionsOf(sessions), secondsOf),
    exercises: doseByExercise(settled, sessions),
  };
}

function doseByExercise(settledDays, sessions) {
  const placed = groupBy(
    settledDays.flatMap((day) => day.exercises),
    ({ name }) => name,
  );
  const all = groupBy(sessions, ({ exercise }) => exercise);
  return [...new Set([...placed.keys(), ...all.keys()])].map((name) => {
    const repetitions = repetitionsOf(all.get(name) ?? []);
    return {
      name,
      ...amountsOf(placed.get(name) ?? []),
      total: repetitions.length,
      reachedShare: ratio(repetitions.filter(({ reached }) => reached).length, repetitions.length),
    };
  });
}

export function secondsOf(repetition) {
  return repetition.end_s - repetition.start_s;
}
