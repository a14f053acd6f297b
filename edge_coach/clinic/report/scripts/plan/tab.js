// The report's Plan tab, which saves a changed plan for the device.

import { newestFirst } from "../base/arithmetic.js";
import { el, fill } from "../base/dom.js";
import { saveJson } from "../base/page.js";
import { showScreen } from "../base/screens.js";
import { actions, button, card, fileForm } from "../base/widgets.js";
import { whole } from "../base/wording.js";
import { savePlan } from "../clinic/device-files.js";
import { sealedFileAdvice } from "../clinic/hand-over.js";
import { planChanges } from "../records/changes.js";
import { doseOf, prescribedIn } from "../records/dose.js";
import { lastDays, within } from "../records/periods.js";
import { withoutLeftOut } from "../records/record.js";
import { onceOpened } from "../views/opening.js";
import { holdText, undeliveredText } from "../views/sentences.js";
import { planFields } from "./form.js";

const MAX_PREVIEWED_REPETITIONS = 30_000;

export function planTab(report) {
  const all = withoutLeftOut(within(report.period, report.record.tables.sessions));
  let count = 0;
  const newest = newestFirst(all).filter(
    ({ summary }) => (count += summary.done) <= MAX_PREVIEWED_REPETITIONS,
  );
  return onceOpened(report, newest, ["repetitions"], (sessions) => planForm(report, sessions), {
    isOptional: true,
  });
}

function planForm({ record, device, draft }, sessions) {
  const changes = el("div", { class: "stack" });
  const resetButton = (label, plan) => {
    const reset = () => {
      draft.plan = structuredClone(plan);
      showScreen();
    };
    return actions(button(label, reset, "small"));
  };
  const listChanges = () => {
    const items = planChanges(draft.saved, draft.plan).map((text) => el("li", {}, text));
    const unsaved = [el("ul", {}, items), resetButton("Discard these changes", draft.saved)];
    const notices = [undeliveredText(record, draft.saved), restartText(record, draft.plan)].filter(Boolean);
    fill(
      changes,
      notices.map((text) => el("p", { class: "message" }, text)),
      items.length ? unsaved : el("p", {}, "No unsaved changes."),
    );
  };
  const save = async () => {
    const plan = {
      ...structuredClone(draft.plan),
      revision: Math.max(record.plan.revision, draft.saved.revision),
    };
    const { name, revision } = device ? await savePlan(device, plan) : savePlainPlan(plan);
    draft.saved = { ...plan, revision };
    listChanges();
    return device
      ? `Plan ${revision} is saved. ${sealedFileAdvice(name)}`
      : `It is in your downloads. Start the coach with: edge-coach run --plan ${name}`;
  };
  const form = fileForm(
    "Save the plan file",
    save,
    planFields(draft.plan, record.plan, sessions),
    card("Your changes", changes),
  );
  form.addEventListener("input", listChanges);
  listChanges();
  const isAhead = draft.saved.revision > record.plan.revision;
  return [
    record.on_hold && el("p", { class: "message alert" }, holdText(record)),
    isAhead &&
      el(
        "div",
        { class: "message" },
        `The form starts from plan ${draft.saved.revision}, which is newer than the device's.`,
        resetButton("Start from the device's plan", record.plan),
      ),
    form,
  ];
}

/** Warns that a plan would set a grown dose back, as any change of exercise, sets or repetitions does. */
function restartText(record, { exercises }) {
  const starts = (some) => String(some.map(({ name, sets, repetitions }) => [name, sets, repetitions]));
  if (starts(exercises) === starts(record.plan.exercises)) return null;
  const grown = doseOf(record, lastDays(1, record.lastDay)).days[0]?.daily;
  return grown > prescribedIn(record.plan.exercises)
    ? `The dose has grown to ${whole(grown)} a day. With this change, every exercise starts again from the form's numbers.`
    : null;
}

/** Saves a plan unsealed, for a report that has no keys. JSON is also YAML. */
function savePlainPlan(plan) {
  const revision = plan.revision + 1;
  return { name: saveJson(`plan-${revision}.yaml`, { ...plan, revision }), revision };
}
