// The report's Plan tab, which saves a changed plan for the device.

import { el, fill } from "../base/dom.js";
import { saveJson } from "../base/page.js";
import { showScreen } from "../base/screens.js";
import { actions, button, card, fileForm } from "../base/widgets.js";
import { savePlan } from "../clinic/device-files.js";
import { sealedFileAdvice } from "../clinic/hand-over.js";
import { planChanges } from "../records/changes.js";
import { within } from "../records/periods.js";
import { withoutLeftOut } from "../records/record.js";
import { holdText, undeliveredText } from "../views/sentences.js";
import { planFields } from "./form.js";

export function planTab({ record, period, device, draft }) {
  const sessions = withoutLeftOut(within(period, record.tables.sessions));
  const changes = el("div", { class: "stack" });
  const discard = () => {
    draft.plan = structuredClone(draft.saved);
    showScreen();
  };
  const listChanges = () => {
    const items = planChanges(draft.saved, draft.plan).map((text) => el("li", {}, text));
    const unsaved = [el("ul", {}, items), actions(button("Discard these changes", discard, "small"))];
    const undelivered = undeliveredText(record, draft.saved);
    fill(
      changes,
      undelivered && el("p", { class: "message" }, undelivered),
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
        "p",
        { class: "message" },
        `The form starts from plan ${draft.saved.revision}, which is newer than the device's.`,
      ),
    form,
  ];
}

/** Saves a plan unsealed, for a report that has no keys. JSON is also YAML. */
function savePlainPlan(plan) {
  const revision = plan.revision + 1;
  return { name: saveJson(`plan-${revision}.yaml`, { ...plan, revision }), revision };
}
