// One patient's report: its heading, its period and its tabs.

import { isKnown } from "../base/arithmetic.js";
import { dayOf, isoDate, longDate } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { place, placeBeforeReload, remember } from "../base/place.js";
import { goTo, pageHeader, showScreen, startAt } from "../base/screens.js";
import { button, note } from "../base/widgets.js";
import { sentenceCase } from "../base/wording.js";
import { caseloadButton, handOverTab } from "../clinic/hand-over.js";
import { latestPlan } from "../clinic/saved-files.js";
import { draftOf } from "../plan/drafts.js";
import { planTab } from "../plan/tab.js";
import { WEEK_DAYS } from "../product.js";
import { lastDays } from "../records/periods.js";
import { CHECK_UPS, linkRecord } from "../records/record.js";
import { deviceTab } from "./device.js";
import { notesTab } from "./notes.js";
import { checkUpsTab, overviewTab } from "./overview.js";
import { patientTitle, periodText, setUpText } from "./sentences.js";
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
const CHECK_DELAY_MS = 200; // so that the first page is painted first

/**
 * Shows a patient's report. `source` has `results()` and, if it was sealed, `findDamage()` and its `device`.
 * `clinic` is given on the clinic's page. With `isResumed` it opens where a reload left it.
 */
export async function openReport(source, clinic, isResumed = !clinic) {
  const record = linkRecord(await source.results());
  const screen = screenOf(source);
  const opening = (isResumed && placeBeforeReload(screen)) || { screen };
  const report = {
    record,
    device: source.device,
    clinic,
    namesakes: source.namesakes,
    period: periodOf(record, opening.period ?? PERIODS[0]),
    draft: draftOf(screen, latestPlan(source.device, record)),
    show: (details) => goTo(draw, { screen, ...details }),
    showSession: ({ id }) => report.show({ tab: "Sessions", session: id }),
  };
  const draw = () => reportScreen(report);
  (clinic ? goTo : startAt)(draw, opening);
  report.checked = checkBehind(report, source, screen);
  report.checked.catch(() => {}); // the stick has come out, which a receipt will be refused for
}

/** Reads the rest of the exports while the report is shown, and draws it again without what is damaged. */
async function checkBehind(report, source, screen) {
  await new Promise((resolve) => setTimeout(resolve, CHECK_DELAY_MS));
  while (await source.findDamage?.()) {
    Object.assign(report, { record: linkRecord(await source.results()), opened: null });
    if (place().screen === screen) showScreen();
  }
}

/** The name of a patient's screen. It does not hold their code. */
export function screenOf({ device }) {
  return `report ${device?.enrolment ?? ""}`;
}

/** The days of one of `PERIODS`, which end with the results. Chosen dates stay as they are. */
function periodOf({ firstDay, lastDay }, chosen) {
  const preset = PERIODS.find(({ title }) => title === chosen.title);
  return preset ? { ...preset, ...lastDays(preset.days ?? lastDay - firstDay + 1, lastDay) } : chosen;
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

function reportScreen(report) {
  const { record, period, clinic } = report;
  const tabs = tabsOf(report);
  const current = place().tab in tabs ? place().tab : "Overview";
  const session = record.tables.sessions.find(({ id }) => id === place().session);
  remember({ period });
  const tab = (name) => {
    const onclick = () => report.show({ tab: name });
    return el("button", { id: `tab ${name}`, "aria-current": name === current && "page", onclick }, name);
  };
  const exported = isKnown(record.exportedMs)
    ? `Results up to ${longDate(record.lastDay)}`
    : "The clock is not set";
  const arm = record.plan.side ?? record.tables.visits.at(-1)?.side;
  const joined = record.joined > 1 && `Joined from ${record.joined} exports`;
  const about = [
    arm && `${sentenceCase(arm)} arm`,
    `Plan revision ${record.plan.revision}`,
    exported,
    joined,
    record.plan.goal && `Goal: ${record.plan.goal}`,
  ];
  return [
    pageHeader(
      patientTitle(record),
      [about.filter(Boolean).join(" · "), el("b", { class: "printed" }, ` · ${periodText(period)}`)],
      periodChooser(report),
      button("Print", () => print()),
    ),
    el("div", { class: "bar" }, el("nav", {}, Object.keys(tabs).map(tab)), clinic && caseloadButton(clinic)),
    el(
      "main",
      {},
      damageWarning(record),
      namesakeWarning(report),
      session ? sessionView(report, session) : tabs[current](report),
    ),
  ];
}

function damageWarning({ damaged = [] }) {
  const text =
    `Damaged: ${damaged.join(", ")}. Results and replays may be missing, so a day may look missed that was not. ` +
    "Export again from the device.";
  return damaged.length > 0 && el("p", { class: "message alert" }, text);
}

function namesakeWarning({ record, device, namesakes }) {
  if (!namesakes) return null;
  const text = `${record.patient} was enrolled more than once. This report is only of the one ${setUpText(device)}.`;
  return el("p", { class: "message" }, text);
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
