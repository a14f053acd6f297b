// A summary to paste into clinical notes, and the downloads.

import { isKnown, newestFirst } from "../base/arithmetic.js";
import { dayText, whenText } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { UserError } from "../base/errors.js";
import { saveFile } from "../base/page.js";
import { DISCLAIMER } from "../base/screens.js";
import { actions, button, card, note, statusLine, taskForm } from "../base/widgets.js";
import {
  exerciseTitle,
  figure,
  PATTERN_NAMES,
  percent,
  sentenceCase,
  UNKNOWN,
  whole,
} from "../base/wording.js";
import { checkUpSummary } from "../checkups/all.js";
import { visitSummary } from "../records/concerns.js";
import { csvTables } from "../records/csv.js";
import { findingsOf } from "../records/findings.js";
import { recoveryText } from "./recovery.js";
import {
  answersText,
  doseStepsText,
  doseText,
  earlierAlertsText,
  easedDaysText,
  exerciseDoseText,
  faultsText,
  holdText,
  leftOutText,
  levelsText,
  noConcernText,
  patientTitle,
  periodText,
  restChangesText,
  salvagedText,
  setUpTitle,
  tallyText,
  undatedText,
  unjudgedText,
  unknownDaysText,
  verdictText,
} from "./sentences.js";

export function notesTab({ record, period }) {
  const summary = el("pre", { class: "summary" }, notesText(record, period));
  const copy = async () => {
    await navigator.clipboard.writeText(summary.textContent).catch(() => {
      getSelection().selectAllChildren(summary);
      throw new UserError("This browser will not copy by itself. The text is selected: press Ctrl+C.");
    });
    return "Copied.";
  };
  const status = statusLine();
  const download = ({ name, count, file }) => {
    const fileName = record.patient ? `${record.patient}-${name}.csv` : `${name}.csv`;
    const save = async () => `It is in your downloads as ${saveFile(fileName, await file())}.`;
    return button(`${sentenceCase(name)} (${whole(count)})`, () => status.run("One moment…", save));
  };
  const advice =
    "CSV files of this period. They are not encrypted. An empty cell is not known, and is never zero.";
  return [
    el(
      "div",
      { class: "unprinted" },
      card("Spreadsheets", actions(csvTables(record, period).map(download)), note(advice), status.node),
    ),
    card("Summary for the notes", taskForm("Copy", copy), summary),
  ];
}

function notesText(record, period) {
  const findings = findingsOf(record, period);
  const sections = {
    "Pain and early stops": [holdText(record), ...concernNotes(findings)],
    Recovery: [recoveryText(findings.recovery)],
    Dose: [...doseNotes(findings.dose), salvagedText(findings)],
    "Compensation, as a share of judged repetitions": compensationNotes(findings),
    "How the arm moved": findings.technique.map(techniqueNote),
    Trends: findings.trends.map((trend) => `${setUpTitle(trend, findings.trends)}: ${trendNotes(trend)}.`),
    "Not judged by the camera": unjudgedNotes(findings),
    "Changes of plan or set-up": changeNotes(findings),
    "Check-ups": findings.checkUps.map((each) => `${each.title}: ${checkUpSummary(each)}`),
  };
  const paragraphs = Object.entries(sections)
    .map(([title, lines]) => [title, ...lines.filter(Boolean).map((line) => `- ${line}`)])
    .filter((lines) => lines.length > 1);
  const heading = [
    `${patientTitle(record)}: home arm exercise`,
    periodText(period),
    record.plan.goal ? `The patient's goal: ${record.plan.goal}` : [],
    undatedText(findings) ?? [],
  ].flat();
  return [heading, ...paragraphs, [DISCLAIMER]].map((lines) => lines.join("\n")).join("\n\n");
}

function concernNotes(findings) {
  const { concerns, earlierAlerts, visits } = findings;
  return [
    ...concerns.map(({ visit }) => `${whenText(visit)}: ${visitSummary(visit)}`),
    visits.length && !concerns.length && `${noConcernText(findings)}.`,
    earlierAlerts.length && `Before this period: ${earlierAlertsText(earlierAlerts)}`,
    answersText(findings),
  ];
}

function doseNotes(dose) {
  const lines = dose.exercises.map((each) => `${exerciseTitle(each.name)}: ${exerciseDoseText(each)}.`);
  return [doseText(dose), ...lines, doseStepsText(dose), easedDaysText(dose), unknownDaysText(dose)];
}

function compensationNotes({ compensation: { any, patterns }, leftOut }) {
  const lines = patterns.map((each) => `${PATTERN_NAMES[each.pattern]}: ${tallyText(each)}.`);
  return [`Any: ${tallyText(any)}.`, ...(any.judged ? lines : []), leftOut && leftOutText(leftOut)];
}

function techniqueNote(technique) {
  const { name, reachedShare, compensated, helped, different, elbowDeg } = technique;
  const restChanges = restChangesText(technique).toLowerCase();
  const parts = [
    `reached the target in ${percent(reachedShare)}`,
    `compensated in ${percent(compensated.share)}`,
    !technique.isHelpPrescribed && helped.flagged && `helped by the other hand in ${tallyText(helped)}`,
    different.flagged && `another movement in ${tallyText(different)}`,
    isKnown(elbowDeg) && `elbow bent ${figure(elbowDeg, 0, "°")} at the top`,
    restChanges && `changed rest: ${restChanges}`,
  ];
  return `${exerciseTitle(name)}: ${parts.filter(Boolean).join("; ")}.`;
}

function trendNotes({ measures }) {
  const listed = (each) => (each.points.length ? `${levelsText(each)} (${verdictText(each)})` : UNKNOWN);
  return measures.map((each) => `${each.measure.title.toLowerCase()} ${listed(each)}`).join("; ");
}

function unjudgedNotes({ unjudged, faults }) {
  return [
    unjudged.total && `${percent(unjudged.timeShare)} of the time moving. ${unjudgedText(unjudged)}`,
    faults.size && faultsText(faults),
  ];
}

function changeNotes({ changes }) {
  if (!changes.length) return ["None."];
  return newestFirst(changes).map((change) => `${dayText(change)}: ${change.texts.join("; ")}.`);
}
