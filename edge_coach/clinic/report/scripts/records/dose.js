// Repetitions done against those prescribed. A day counts as missed only if it is known to be.

import { groupBy, isKnown, ratio, sum } from "../base/arithmetic.js";
import { weekdayOf } from "../base/calendar.js";
import { within } from "./periods.js";
import { repetitionsOf } from "./record.js";

/** Each day of the period since the first visit, with its `status`, its `sessions` and what was `due`. */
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
    const found = { day, due, prescribed: prescribedIn(due), sessions: sessionsOn.get(day) ?? [] };
    found.done = doneIn(found.sessions);
    days.push({ ...found, status: dayStatus(found, inDoubt(day), day >= record.lastDay) });
  }
  return days;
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

function dayStatus({ done, prescribed }, isInDoubt, isStillOpen) {
  if (!prescribed) return "rest";
  if (done >= prescribed) return "done";
  if (done) return "part";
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
  const done = sum(settled, (day) => day.done);
  return {
    days,
    done,
    prescribed: sum(settled, (day) => day.prescribed),
    unplaced: doneIn(sessions) - done,
    daysDue: count("done", "part", "missed"),
    daysActive: count("done", "part"),
    daysUnknown: count("unknown"),
    movingS: sum(repetitionsOf(sessions), secondsOf),
    exercises: doseByExercise(settled, sessions),
  };
}

function doseByExercise(settledDays, sessions) {
  const due = groupBy(
    settledDays.flatMap((day) => day.due),
    ({ name }) => name,
  );
  const placed = groupBy(
    settledDays.flatMap((day) => day.sessions),
    ({ exercise }) => exercise,
  );
  const all = groupBy(sessions, ({ exercise }) => exercise);
  return [...new Set([...due.keys(), ...all.keys()])].map((name) => {
    const repetitions = repetitionsOf(all.get(name) ?? []);
    return {
      name,
      prescribed: prescribedIn(due.get(name) ?? []),
      done: doneIn(placed.get(name) ?? []),
      total: repetitions.length,
      reachedShare: ratio(repetitions.filter(({ reached }) => reached).length, repetitions.length),
    };
  });
}

export function secondsOf(repetition) {
  return repetition.end_s - repetition.start_s;
}
