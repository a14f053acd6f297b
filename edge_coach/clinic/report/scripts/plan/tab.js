// The report's Plan tab, which saves a changed plan for the device.

import { el, fill } from "../base/dom.js";
import { saveJson } from "../base/page.js";
import { card, taskForm } from "../base/widgets.js";
import { savePlan } from "../clinic/device-files.js";
import { sealedFileAdvice } from "../clinic/hand-over.js";
import { planChanges } from "../records/changes.js";
import { within } from "../records/periods.js";
import { withoutLeftOut } from "../records/record.js";
import { planFields } from "./form.js";

export function planTab(report) {
  const { record, period, device } = report;
  report.draft ??= structuredClone(record.plan); // outlives a look at another tab
  const sessions = withoutLeftOut(within(period, record.tables.sessions));
  const changes = el("div");
  const listChanges = () => {
    const texts = planChanges(record.plan, report.draft);
    const items = texts.map((text) => el("li", {}, text));
    fill(changes, texts.length ? el("ul", {}, items) : el("p", {}, "Nothing has been changed."));
  };
  const save = async () => {
    if (!device) return savePlainPlan(report.draft);
    const revision = await savePlan(device, report.draft);
    return `Revision ${revision}. ${sealedFileAdvice("plan.json")}`;
  };
  const form = taskForm(
    "Save the plan file",
    save,
    planFields(report.draft, record.plan, sessions),
    card("Your changes", changes),
  );
  for (const event of ["input", "change", "click"]) form.addEventListener(event, listChanges);
  listChanges();
  return form;
}

/** Saves a plan unsealed, for a report that has no keys. JSON is also YAML. */
function savePlainPlan(plan) {
  saveJson("plan.yaml", { ...plan, revision: plan.revision + 1 });
  return "It is in your downloads as plan.yaml. Start the coach with: edge-coach run --plan plan.yaml";
}
