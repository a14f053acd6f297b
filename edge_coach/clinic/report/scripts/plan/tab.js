// The way back: a changed plan, saved for the device.

function planTab(report) {
  const { record, period, device } = report;
  report.draft ??= structuredClone(record.plan); // outlives a look at another tab
  const sessions = withoutStrays(within(period, record.tables.sessions));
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

/** A report that was never sealed has no key to sign with. JSON is also YAML. */
function savePlainPlan(plan) {
  saveJson("plan.yaml", { ...plan, revision: plan.revision + 1 });
  return "It is in your downloads as plan.yaml. Start the coach with: edge-coach run --plan plan.yaml";
}
