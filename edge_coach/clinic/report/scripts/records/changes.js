// Changes of plan and of set-up, either of which can move a figure while the patient stays the same.

import { flatten, groupBy } from "../base/arithmetic.js";
import { WEEKDAYS } from "../base/calendar.js";
import { exerciseTitle, sentenceCase, settingName } from "../base/wording.js";
import { PLANNED_CHECK_UPS } from "../product.js";

const SET_UP_NAMES = {
  side: "Arm",
  model: "Pose model",
  classifier: "Way of judging",
  software_version: "Software",
};

/** Lists the changes, oldest first, each with a `when` and its `texts`. */
export function changesOf({ tables: { plans, sessions } }) {
  const changes = [
    ...plans
      .slice(1)
      .map((row, at) => ({ row, kind: "Plan", texts: planChanges(plans[at].content, row.content) })),
    ...setUpChanges(sessions.filter((session) => session.repetitions.length)),
  ];
  return changes
    .filter(({ texts }) => texts.length)
    .sort((a, b) => a.row.sequence - b.row.sequence)
    .map(({ row, kind, texts }) => ({ when: row.when, kind, texts }));
}

/** What has changed in the plan since the patient last used it. */
export function pendingChanges({ plan, tables: { plans } }) {
  return plans.length ? planChanges(plans.at(-1).content, plan) : [];
}

function setUpChanges(sessions) {
  const lastOf = new Map();
  return sessions.map((session, at) => {
    const [before, alike] = [sessions[at - 1] ?? session, lastOf.get(session.exercise) ?? session];
    lastOf.set(session.exercise, session);
    const keys = Object.keys(SET_UP_NAMES).filter((key) => before[key] !== session[key]);
    const texts = keys.map((key) => `${SET_UP_NAMES[key]} ${before[key]} → ${session[key]}`);
    if (new Set(session.repetitions.map(({ model }) => model)).size > 1)
      texts.push("Pose model changed midway");
    if (alike.correct_every !== session.correct_every) {
      texts.push(`${exerciseTitle(session.exercise)}: now set to ${correctionRate(session)}`);
    }
    return { row: session, kind: "Set-up", texts };
  });
}

export function correctionRate({ correct_every: every }) {
  if (!every) return "correct no faults";
  return every === 1 ? "correct every fault" : `correct one fault in ${every}`;
}

export function planChanges(before, after) {
  const general = ({ exercises, revision, version, ...settings }) => settings;
  const [old, now] = [before, after].map(({ exercises }) => byExerciseTitle(exercises));
  const exercises = [...new Set([...old.keys(), ...now.keys()])].flatMap((title) => {
    if (!now.has(title)) return `${title} removed`;
    if (!old.has(title)) return `${title} added, ${now.get(title).sets} × ${now.get(title).repetitions}`;
    return settingChanges(old.get(title), now.get(title)).map((text) => `${title}: ${text}`);
  });
  const [oldOrder, order] = [old, now].map((each) =>
    [...each.keys()].filter((t) => old.has(t) && now.has(t)),
  );
  const reordered = String(oldOrder) === String(order) ? [] : ["Exercises reordered"];
  return [...exercises, ...reordered, ...settingChanges(general(before), general(after))];
}

/** Maps titles to exercises, numbering one that a plan holds twice. */
function byExerciseTitle(exercises) {
  const groups = [...groupBy(exercises, ({ name }) => exerciseTitle(name))];
  const titled = ([title, group]) => group.map((each, at) => [at ? `${title} (${at + 1})` : title, each]);
  return new Map(groups.flatMap(titled));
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
  return PLANNED_CHECK_UPS.includes(section) ? `${sentenceCase(section)} check-up: ` : "";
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
