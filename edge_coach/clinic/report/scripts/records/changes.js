// Changes of plan and of set-up, either of which can move a figure while the patient stays the same.

import { flatten, groupBy } from "../base/arithmetic.js";
import { WEEKDAYS } from "../base/calendar.js";
import { checkUpTitle, exerciseTitle, sentenceCase, settingName } from "../base/wording.js";
import { pairExercises } from "../plan/pairing.js";
import { PLANNED_CHECK_UPS } from "../product.js";
import { overlaps } from "./periods.js";

const SET_UP_NAMES = {
  side: "Arm",
  model: "Pose model",
  classifier: "Way of judging",
  software_version: "Software",
};

/** Lists the changes in a period, oldest first, each with a `when` and its `texts`. */
export function changesOf({ tables: { plans, sessions } }, period) {
  const done = sessions.filter(({ summary, when }) => summary.done && when.from <= period.to);
  const changes = [
    ...plans
      .slice(1)
      .map((row, at) => ({ row, kind: "Plan", texts: planChanges(plans[at].content, row.content) })),
    ...setUpChanges(done),
    ...promptChanges(done),
  ];
  return changes
    .filter(({ row, texts }) => texts.length && overlaps(period, row.when))
    .sort((a, b) => a.row.sequence - b.row.sequence)
    .map(({ row, kind, texts }) => ({ when: row.when, kind, texts }));
}

/** What has changed in the plan since the patient last used it. */
export function pendingChanges({ plan, tables: { plans } }) {
  return plans.length ? planChanges(plans.at(-1).content, plan) : [];
}

function setUpChanges(sessions) {
  return sessions.map((session, at) => {
    const before = sessions[at - 1] ?? session;
    const keys = Object.keys(SET_UP_NAMES).filter((key) => before[key] !== session[key]);
    const texts = keys.map((key) => `${SET_UP_NAMES[key]} ${before[key]} → ${session[key]}`);
    if (session.totals.models > 1) texts.push("Pose model changed midway");
    return { row: session, kind: "Set-up", texts };
  });
}

/** Each exercise's last change in how often it prompts. Fading makes many, which would bury the rest. */
function promptChanges(sessions) {
  return [...groupBy(sessions, ({ exercise }) => exercise)].flatMap(([exercise, own]) => {
    const row = own.findLast((session, at) => at && session.correct_every !== own[at - 1].correct_every);
    return row
      ? { row, kind: "Set-up", texts: [`${exerciseTitle(exercise)}: now set to ${correctionRate(row)}`] }
      : [];
  });
}

export function correctionRate({ correct_every: every }) {
  if (!every) return "prompt at no fault";
  return every === 1 ? "prompt at every fault" : `prompt at one fault in ${every}`;
}

export function planChanges(before, after) {
  const general = ({ exercises, revision, version, ...settings }) => settings;
  const pairs = pairExercises(before.exercises, after.exercises);
  const changed = before.exercises.flatMap((old) => {
    const now = pairs.get(old);
    if (!now) return `${numberedTitle(old, before)} removed`;
    return settingChanges(old, now).map((text) => `${numberedTitle(now, after)}: ${text}`);
  });
  const kept = before.exercises.flatMap((old) => pairs.get(old) ?? []);
  const added = after.exercises
    .filter((now) => !kept.includes(now))
    .map((now) => `${numberedTitle(now, after)} added, ${now.sets} × ${now.repetitions}`);
  const isInOrder = after.exercises.filter((now) => kept.includes(now)).every((now, at) => now === kept[at]);
  const reordered = isInOrder ? [] : ["Exercises reordered"];
  return [...changed, ...added, ...reordered, ...settingChanges(general(before), general(after))];
}

/** An exercise's title, with a number if the plan has listed it before. */
function numberedTitle(prescription, { exercises }) {
  const earlier = exercises.filter(({ name }) => name === prescription.name).indexOf(prescription);
  return exerciseTitle(prescription.name) + (earlier ? ` (${earlier + 1})` : "");
}

function settingChanges(before, after) {
  const [old, now] = [flatten(before), flatten(after)];
  return Object.keys(now)
    .map((path) => [path, settingText(path, old[path]), settingText(path, now[path])])
    .filter(([, was, is]) => was !== is)
    .map(([path, was, is]) => `${sectionOf(path)}${settingName(path)} ${was} → ${is}`);
}

/** Names the check-up that a setting belongs to, since they all have settings of the same names. */
function sectionOf(path) {
  const [section] = path.split(".");
  return PLANNED_CHECK_UPS.includes(section) ? `${checkUpTitle(section)}: ` : "";
}

function settingText(path, value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (path === "days") return daysText(value);
  return String(value ?? (path.startsWith("thresholds") ? "default" : "not set"));
}

export function daysText(days) {
  const chosen = WEEKDAYS.filter((day) => days.includes(day));
  if (chosen.length === WEEKDAYS.length) return "every day";
  return chosen.map((day) => sentenceCase(day.slice(0, 3))).join(", ");
}
