// The form's thresholds, each beside the share of past repetitions that peaked above it.

import { isKnown } from "../base/arithmetic.js";
import { el, fill } from "../base/dom.js";
import { meter, note, table } from "../base/widgets.js";
import { THRESHOLDS } from "../base/wording.js";
import { PRODUCT } from "../product.js";
import { peakedAbove } from "../records/compensation.js";
import { doneIn } from "../records/dose.js";
import { tallyText } from "../views/sentences.js";
import { isRefused } from "./controls.js";
import { pairExercises } from "./pairing.js";

const ADVICE =
  "A compensation is a change from the patient's own rest beyond these. Higher is more lenient. " +
  "A hike is the shoulder's rise beyond what the arm's height explains; a limit on the whole rise replaces it.";
const METHOD =
  "Counted from each repetition's peak in the chosen period, or in its newest weeks if it is long. " +
  "The coach lets a brief or doubtful peak pass, so it may flag far fewer: Overview has its own count.";

/** Gives the fields as `node`, and a `refresh` to call when `draft` has changed. */
export function thresholdFields(draft, inForce, sessions, field) {
  const keys = Object.keys(THRESHOLDS);
  const boxes = keys.map((key) =>
    field(`thresholds.${key}`, { blank: `${PRODUCT.defaultThresholds[key] ?? "None"} (default)` }),
  );
  if (!doneIn(sessions)) return { node: [note(ADVICE), el("div", { class: "fields" }, boxes)], refresh() {} };
  const prescriptions = prescriptionsInForce(sessions, inForce);
  const edited = new Map();
  const flagged = (plan, key) => {
    const limitOf = (session) => {
      const prescription = prescriptions.get(session);
      return limitIn(plan, (plan === draft && edited.get(prescription)) || prescription, key);
    };
    return sessions.map(limitOf).some(isRefused) ? null : peakedAbove(sessions, key, limitOf);
  };
  const outputs = keys.map((key) => el("output", { name: key, class: "preview" }));
  const refresh = () => {
    followEdits(edited, inForce.exercises, draft.exercises);
    keys.forEach((key, at) => {
      const result = flagged(draft, key);
      fill(outputs[at], result ? [meter(result.share, "caution"), el("strong", {}, tallyText(result))] : "–");
    });
  };
  refresh();
  const rows = keys.map((key, at) => [boxes[at], tallyText(flagged(inForce, key)), outputs[at]]);
  const headings = ["Threshold", "Peaked above it, as it stands", "With this plan"];
  return { node: [note(ADVICE), table(headings, rows), note(METHOD)], refresh };
}

/** Keeps each exercise in force paired with its edited copy. One that is removed keeps its own thresholds. */
function followEdits(pairs, inForce, edited) {
  for (const [old, now] of pairs) if (!edited.includes(now) || now.name !== old.name) pairs.delete(old);
  const unpaired = (all, paired) => all.filter((each) => !paired.includes(each));
  const found = pairExercises(unpaired(inForce, [...pairs.keys()]), unpaired(edited, [...pairs.values()]));
  for (const [old, now] of found) pairs.set(old, now);
}

/** Maps each session to its exercise in the plan in force, or in its own plan if it has been removed since. */
function prescriptionsInForce(sessions, inForce) {
  const prescriptionOf = ({ plan = inForce, exercise, exercise_index: index }) => {
    const own = [plan.exercises[index], ...plan.exercises].find((each) => each?.name === exercise);
    return pairExercises(plan.exercises, inForce.exercises).get(own) ?? own;
  };
  return new Map(sessions.map((session) => [session, prescriptionOf(session)]));
}

/** The threshold that applies: the exercise's own, else the plan's, else the default. Null is none. */
function limitIn(plan, prescription, key) {
  const written = (each) => prescription?.thresholds[each] ?? plan.thresholds[each];
  const isReplaced = isKnown(written(PRODUCT.defaultReplacedBy[key]));
  return written(key) ?? (isReplaced ? null : PRODUCT.defaultThresholds[key]);
}
