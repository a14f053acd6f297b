// One patient's report: its heading, its period and its tabs.

import { isKnown } from "../base/arithmetic.js";
import { dayOf, isoDate, longDate } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { goTo, pageHeader, showScreen, startAt } from "../base/screens.js";
import { button, note } from "../base/widgets.js";
import { sentenceCase } from "../base/wording.js";
import { caseloadButton, handOverTab } from "../clinic/hand-over.js";
import { planTab } from "../plan/tab.js";
import { WEEK_DAYS } from "../product.js";
import { lastDays } from "../records/periods.js";
import { CHECK_UPS, linkRecord } from "../records/record.js";
import { deviceTab } from "./device.js";
import { notesTab } from "./notes.js";
import { checkUpsTab, overviewTab } from "./overview.js";
import { patientTitle, periodText } from "./sentences.js";
import { sessionsTab, sessionView } from "./sessions.js";

const PERIODS = [
  { title: "Last week", days: WEEK_DAYS },
  { title: "Last 2 weeks", days: 2 * WEEK_DAYS },
  { title: "Last 4 weeks", days: 4 * WEEK_DAYS },
  { title: "Last 12 weeks", days: 12 * WEEK_DAYS },
  { title: "Last year", days: 365 },
  { title: "Everything" },
];
const CHOSEN_DATES = "Chosen dates";

/**
 * Shows a patient's report. `source` has `results()`, `traces()` and, if it was sealed, its `device`.
 * `clinic` is given on the clinic's page.
 */
export async function openReport(source, clinic) {
  const record = linkRecord(await source.results());
  const readTraces = async () => {
    const { tables } = await source.traces();
    const found = new Map(tables.traces.map((row) => [row.repetition_id, row.packed]));
    report.traces = async () => found;
    return found;
  };
  const report = {
    record,
    device: source.device,
    clinic,
    traces: readTraces,
    period: periodOf(record, PERIODS[0]),
    showSession: (session) => goTo(() => reportScreen(report, "Sessions", sessionView(report, session))),
  };
  (clinic ? goTo : startAt)(() => reportScreen(report, "Overview"));
}

function periodOf({ firstDay, lastDay }, { title, days = lastDay - firstDay + 1 }) {
  return { title, ...lastDays(days, lastDay) };
}

function tabsOf({ record, clinic }) {
  const hasCheckUps = CHECK_UPS.some(({ table }) => record.tables[table].length);
  return {
    Overview: overviewTab,
    Sessions: sessionsTab,
    ...(hasCheckUps && { "Check-ups": checkUpsTab }),
    Plan: planTab,
    "Notes and CSV": notesTab,
    Device: deviceTab,
    ...(clinic && { "Discharge or replace": handOverTab }),
  };
}

function reportScreen(report, current, content = tabsOf(report)[current](report)) {
  const { record, period, clinic } = report;
  const tab = (name) => {
    const onclick = () => goTo(() => reportScreen(report, name));
    return el("button", { id: `tab ${name}`, "aria-current": name === current && "page", onclick }, name);
  };
  const exported = isKnown(record.exportedMs)
    ? `Results up to ${longDate(record.lastDay)}`
    : "The clock is not set";
  const arm = record.plan.side ?? record.tables.visits.at(-1)?.side;
  const about = [arm && `${sentenceCase(arm)} arm`, `Plan revision ${record.plan.revision}`, exported];
  return [
    pageHeader(
      patientTitle(record),
      about.filter(Boolean).join(" · "),
      periodChooser(report),
      button("Print", () => print()),
    ),
    el(
      "div",
      { class: "bar" },
      el("nav", {}, Object.keys(tabsOf(report)).map(tab)),
      clinic && caseloadButton(clinic),
    ),
    el("main", {}, el("p", { class: "printed-period" }, periodText(period)), content),
  ];
}

function periodChooser(report) {
  const { record, period } = report;
  if (!isKnown(record.lastDay)) return note(periodText(period));
  const choose = (chosen) => {
    report.period = chosen;
    showScreen();
  };
  const option = (title) =>
    el("option", { selected: title === period.title, hidden: title === CHOSEN_DATES }, title);
  const onchange = ({ target }) => choose(periodOf(record, PERIODS[target.selectedIndex]));
  const titles = [...PERIODS.map(({ title }) => title), CHOSEN_DATES];
  const dateBox = (end) =>
    el("input", {
      type: "date",
      "aria-label": sentenceCase(end),
      value: isoDate(period[end]),
      required: true,
    });
  const [from, to] = [dateBox("from"), dateBox("to")];
  const onsubmit = (event) => {
    event.preventDefault();
    const days = [from, to].map((box) => Math.min(dayOf(box.valueAsNumber), record.lastDay));
    choose({ title: CHOSEN_DATES, from: Math.min(...days), to: Math.max(...days) });
  };
  const apply = el("button", { id: "apply-dates", hidden: true }, "Show");
  const presets = el("select", { id: "period", "aria-label": "Period", onchange }, titles.map(option));
  const oninput = ({ target }) => (apply.hidden = target === presets);
  return el("form", { class: "period", onsubmit, oninput }, presets, from, "to", to, apply);
}
