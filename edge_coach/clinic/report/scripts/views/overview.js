// The first page, in the order that a therapist needs it.

import { groupBy, newestFirst, ratio } from "../base/arithmetic.js";
import { dayText, weekdayDate, whenText } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { badge, card, headline, longTable, meter, note, numeric, table } from "../base/widgets.js";
import { exerciseTitle, figure, PATTERN_NAMES, percent, whole } from "../base/wording.js";
import { checkUpSummary, checkUpView } from "../checkups/all.js";
import { visitSummary } from "../records/concerns.js";
import { checkUpsOf, findingsOf } from "../records/findings.js";
import { doseChart, trendChart } from "./charts.js";
import { recoveryCard } from "./recovery.js";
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
  restChangesText,
  salvagedText,
  setUpTitle,
  tallyText,
  undatedText,
  undeliveredText,
  unjudgedText,
  unknownDaysText,
  verdictText,
} from "./sentences.js";
import { sessionLink } from "./sessions.js";

export const FIRST_PAGE_ROWS = 4;
const DAYS_AS_TILES = 14;
const DAY_STYLES = {
  done: { sign: "✓", text: "done" },
  part: { sign: "◐", text: "part" },
  extra: { sign: "+", text: "extra" },
  missed: { sign: "✕", text: "missed" },
  held: { sign: "‖", text: "on hold" },
  rest: { sign: "–", text: "rest day" },
  unknown: { sign: "?", text: "unknown" },
  open: { sign: "…", text: "not yet" },
};
const VERDICT_SIGNS = { higher: "↑", lower: "↓", steady: "=" };

export function overviewTab(report) {
  const findings = findingsOf(report.record, report.period);
  const undelivered = undeliveredText(report.record, report.draft.saved);
  return [
    findings.straddling > 0 && el("p", { class: "message" }, undatedText(findings)),
    findings.salvaged > 0 && el("p", { class: "message" }, salvagedText(findings)),
    undelivered && el("p", { class: "message" }, undelivered),
    concernsCard(findings, report),
    recoveryCard(findings.recovery),
    el("div", { class: "columns" }, doseCard(findings), compensationCard(findings)),
    techniqueCard(findings),
    trendsCard(findings),
    el("div", { class: "columns lopsided" }, unjudgedCard(findings), changesCard(findings)),
    findings.checkUps.length > 0 && card("Check-ups", findings.checkUps.map(checkUpLine)),
  ];
}

function concernsCard(findings, report) {
  const { concerns, earlierAlerts, visits, answers } = findings;
  const none = visits.length > 0 && badge(answers.askedOfPain ? "good" : "unknown", noConcernText(findings));
  const line = ({ tone, title, visit }) => {
    const session = visit.sessions.find((each) => each.stop_reason) ?? visit.sessions[0];
    return [
      badge(tone, title),
      session ? sessionLink(report, session, whenText(visit)) : whenText(visit),
      visitSummary(visit),
    ];
  };
  const section = card(
    "Pain and early stops",
    report.record.on_hold && el("p", { class: "message alert" }, holdText(report.record)),
    el("p", { class: "badges" }, concerns.length ? concernBadges(concerns) : none),
    concerns.length > 0 && longTable(["Concern", "Visit", "What happened"], concerns, line, FIRST_PAGE_ROWS),
    earlierAlerts.length > 0 &&
      el("p", {}, badge("alert", "Before this period"), " ", earlierAlertsText(earlierAlerts)),
    note(answersText(findings)),
  );
  section.classList.add("concerns", `edged-${concerns[0]?.tone}`);
  return section;
}

export function concernBadges(concerns) {
  const kinds = [...groupBy(concerns, ({ rank }) => rank).values()];
  return kinds.map((kind) => badge(kind[0].tone, `${kind[0].title}: ${kind.length}`));
}

function doseCard({ dose }) {
  const doubt = unknownDaysText(dose);
  const line = (each) => [
    exerciseTitle(each.name),
    meter(ratio(each.done, each.prescribed)),
    exerciseDoseText(each),
  ];
  const remarks = [doseStepsText(dose), easedDaysText(dose)].filter(Boolean);
  return card(
    "Dose",
    dose.prescribed > 0 &&
      headline(
        percent(dose.done / dose.prescribed),
        `of the prescribed repetitions${dose.daysUnknown ? ", on known days" : ""}`,
      ),
    el("p", {}, doseText(dose)),
    dose.days.length > DAYS_AS_TILES ? doseChart(doseText(dose), dose.days) : dayTiles(dose.days),
    dose.exercises.length > 0 && table(["Exercise", "Share", numeric("Done")], dose.exercises.map(line)),
    remarks.map((remark) => el("p", {}, remark)),
    doubt && note(doubt),
  );
}

function dayTiles(days) {
  const tile = ({ day, status, done, prescribed, extra }) => {
    const { sign, text } = DAY_STYLES[status];
    const amounts = [prescribed && done + extra && `${done}/${prescribed}`, extra && `+${extra}`].filter(
      Boolean,
    );
    const lines = (amounts.length ? amounts : [text]).map((line) => el("small", {}, line));
    const mark = el("b", { role: "img", "aria-label": text }, sign);
    return el("li", { class: status }, el("small", {}, weekdayDate(day)), mark, lines);
  };
  return el("ol", { class: "days" }, days.map(tile));
}

function compensationCard({ compensation, compensationBefore }) {
  const { any, patterns } = compensation;
  if (!any.judged)
    return card("Compensation", el("p", {}, "Not known: no repetition was judged in this period."));
  const hasBefore = compensationBefore.any.judged > 0;
  const line = (each, at) => [
    PATTERN_NAMES[each.pattern],
    meter(each.share, "caution"),
    tallyText(each),
    ...(hasBefore ? [percent(compensationBefore.patterns[at].share)] : []),
  ];
  const before = hasBefore ? `; ${percent(compensationBefore.any.share)} the period before` : "";
  return card(
    "Compensation",
    headline(percent(any.share), `of ${whole(any.judged)} judged repetitions${before}`),
    table(["Type", "Share", numeric("Now"), ...(hasBefore ? [numeric("Before")] : [])], patterns.map(line)),
  );
}

function techniqueCard({ technique }) {
  const line = (each) => [
    exerciseTitle(each.name),
    percent(each.reachedShare),
    percent(each.compensated.share),
    PATTERN_NAMES[each.commonest] ?? "–",
    each.isHelpPrescribed ? "as meant" : percent(each.helped.share),
    percent(each.different.share),
    figure(each.elbowDeg, 0, "°"),
    restChangesText(each) || "–",
  ];
  const headings = [
    "Exercise",
    ...["Reached target", "Compensated"].map(numeric),
    "Mostly by",
    ...["Helped", "Another movement", "Elbow bend"].map(numeric),
    "Changed rest",
  ];
  return technique.length > 0 && card("How the arm moved", table(headings, technique.map(line)));
}

function trendsCard({ trends, leftOut }) {
  const drawn = trends.flatMap(({ measures }) => measures.filter(({ points }) => points.length));
  const isMeasured = ({ measure }) => drawn.some((each) => each.measure === measure); // a slow camera has no smoothness
  const row = (trend) => {
    const title = setUpTitle(trend, trends);
    return el(
      "div",
      { class: "trend" },
      el("h3", {}, title),
      trend.measures.filter(isMeasured).map((each) => trendFigure(title, each)),
    );
  };
  const key =
    "A dot is one session, and the line their running mean. While the line stays in the grey band, " +
    "the change is within this patient's usual variation. Higher is better.";
  return card(
    "Trends",
    drawn.length ? [trends.map(row), note(key)] : el("p", {}, "Too few repetitions in this period."),
    leftOut > 0 && note(leftOutText(leftOut)),
  );
}

function trendFigure(exercise, trend) {
  const { measure, points, verdict } = trend;
  if (!points.length)
    return el("figure", {}, el("figcaption", {}, measure.title), note("Too few measured repetitions"));
  const levels = el("span", {}, `${measure.title} `, el("strong", {}, levelsText(trend)));
  const signed = el("small", { class: verdict }, VERDICT_SIGNS[verdict], " ", verdictText(trend));
  const label = `${exercise}, ${measure.title}: ${levelsText(trend)}, ${verdictText(trend)}`;
  return el("figure", {}, el("figcaption", {}, levels, " ", signed), trendChart(label, trend));
}

function unjudgedCard({ unjudged, faults }) {
  return card(
    "Not judged by the camera",
    unjudged.total
      ? [headline(percent(unjudged.timeShare), "of the time moving"), el("p", {}, unjudgedText(unjudged))]
      : el("p", {}, "No repetitions in this period."),
    faults.size > 0 && note(faultsText(faults)),
  );
}

function changesCard({ changes, pendingChanges }) {
  const line = (change) => [dayText(change), change.kind, change.texts.join("; ")];
  return card(
    "Changes of plan or set-up",
    pendingChanges.length > 0 && el("p", {}, `On the device, not yet used: ${pendingChanges.join("; ")}.`),
    changes.length
      ? longTable(["Date", "Kind", "Change"], newestFirst(changes), line, FIRST_PAGE_ROWS)
      : el("p", {}, "None in this period."),
  );
}

function checkUpLine(checkUp) {
  return el("p", {}, el("strong", {}, `${checkUp.title}. `), checkUpSummary(checkUp));
}

export function checkUpsTab({ record, period }) {
  const content = (each) => (each.rows.length ? checkUpView(each) : el("p", {}, checkUpSummary(each)));
  const sections = checkUpsOf(record, period).map((each) => card(each.title, content(each)));
  return sections.length ? sections : card("Check-ups", el("p", {}, "None up to the end of this period."));
}
