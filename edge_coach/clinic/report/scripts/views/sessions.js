// Each exercise session, and behind it each repetition.

import { isKnown, newestFirst } from "../base/arithmetic.js";
import { whenText } from "../base/calendar.js";
import { el, fill } from "../base/dom.js";
import { place, remember } from "../base/place.js";
import { actions, badge, button, card, facts, longTable, note, numeric, table } from "../base/widgets.js";
import {
  DOSE_CHANGE_NAMES,
  durationText,
  exerciseTitle,
  figure,
  nameIn,
  PATTERN_NAMES,
  percent,
  REST_CHANGE_NAMES,
  sentenceCase,
  STOP_NAMES,
  THRESHOLDS,
  UNKNOWN,
} from "../base/wording.js";
import { PRODUCT } from "../product.js";
import { correctionRate } from "../records/changes.js";
import { compensationOf } from "../records/compensation.js";
import { repetitionsAsked, visitSummary } from "../records/concerns.js";
import { COUNTED_TABLES, tracesOf } from "../records/details.js";
import { within } from "../records/periods.js";
import { leftOutIds, setLeftOut } from "../records/record.js";
import { MEASURES } from "../records/trends.js";
import { onceOpened } from "./opening.js";
import { replayOf } from "./replay.js";
import { tallyText } from "./sentences.js";

export function sessionsTab(report) {
  const sessions = newestFirst(within(report.period, report.record.tables.sessions));
  if (!sessions.length) return card("Exercise sessions", el("p", {}, "None in this period."));
  const measures = MEASURES.map(({ title }) => numeric(title));
  const headings = [
    "When",
    "Exercise",
    numeric("Done"),
    numeric("Compensated"),
    ...measures,
    "End",
    "In trends",
  ];
  const line = (session) => [
    sessionLink(report, session, whenText(session)),
    [exerciseTitle(session.exercise), session.extra_round > 0 && el("small", {}, " extra round")],
    `${session.summary.done} of ${repetitionsAsked(session)}`,
    tallyText(compensationOf([session]).any),
    ...MEASURES.map(({ key, digits, unit }) => figure(session.summary[key], digits, unit)),
    endingOf(session),
    inTrendsBox(session),
  ];
  return card(
    "Exercise sessions",
    longTable(headings, sessions, line),
    note(
      "Range and smoothness are medians, and the score is a mean. " +
        "Untick a stray session, such as a visitor's try, to leave it " +
        "out of the trends and compensation figures. It stays in the dose and the downloads.",
    ),
  );
}

export function sessionLink(report, session, text) {
  return button(text, () => report.showSession(session), "link");
}

function endingOf({ stop_reason: reason, ended }) {
  if (!reason) return ended ? "Finished" : "Under way";
  return badge(reason === "pain" ? "alert" : "plain", sentenceCase(nameIn(STOP_NAMES, reason)));
}

function inTrendsBox(session) {
  return el("input", {
    type: "checkbox",
    "aria-label": `Count in the trends: ${exerciseTitle(session.exercise)}, ${whenText(session)}`,
    checked: !leftOutIds().has(session.id),
    onchange: ({ target }) => setLeftOut(session, !target.checked),
  });
}

export function sessionView(report, session) {
  const visit = report.record.tables.visits.find(({ id }) => id === session.visit_id);
  const story = visit && visitSummary(visit);
  return [
    card(
      `${exerciseTitle(session.exercise)}, ${whenText(session)}`,
      story ? el("p", {}, el("strong", {}, "This visit: "), story) : null,
      sessionFacts(session),
      actions(
        button("← Back", () => history.back()),
        el("label", { class: "tick" }, inTrendsBox(session), "Count in the trends"),
      ),
    ),
    onceOpened(
      report,
      [session],
      COUNTED_TABLES,
      ([opened]) => opened.repetitions.length > 0 && repetitionsView(report, opened),
    ),
  ];
}

function sessionFacts(session) {
  const inUse = Object.entries(THRESHOLDS).filter(([key]) => isKnown(session.thresholds[key]));
  const limits = inUse.map(
    ([key, { title, unit }]) => `${title.toLowerCase()}\u00A0${session.thresholds[key]}${unit}`,
  );
  const easier = [
    session.shorter && ", a shorter visit",
    session.gentle && ", gently",
    session.extra_round && ", as an extra round",
  ]
    .filter(Boolean)
    .join("");
  return facts({
    Asked: `${session.sets} × ${session.repetitions_per_set} with the ${session.side} arm${easier}`,
    Done: `${session.summary.done} in ${durationText(session.duration_s)}`,
    ...(session.dose_change && { "That day's dose": stepText(session) }),
    "Target at the end": isKnown(session.target_reach)
      ? `${percent(session.target_reach)} of the full movement`
      : "not placed",
    Prompts: `${session.totals.corrections} spoken; set to ${correctionRate(session)}`,
    Thresholds: sentenceCase(limits.join(", ")),
    Camera: `${sentenceCase(session.view)} view${session.model ? `, ${session.model} on ${session.backend}` : ""}`,
  });
}

function stepText({ day_dose: dose, dose_change: change }) {
  const why = `${change === "grown" ? "raised after" : "held back by"} ${nameIn(DOSE_CHANGE_NAMES, change)}`;
  return dose ? `${dose.sets} × ${dose.repetitions}, ${why}` : sentenceCase(why);
}

function repetitionsView(report, session) {
  const stage = card("Replay");
  const traces = tracesOf(report.record, session);
  const choose = async (repetition, isPlaying) => {
    remember({ repetition: repetition.id });
    buttons.forEach((each, shown) => (each.ariaPressed = shown === repetition));
    const title = `Replay: set ${repetition.set_number}, repetition ${repetition.number}`;
    fill(stage, el("h2", {}, title), await replayOf(traces, session, repetition, isPlaying));
    if (isPlaying) stage.scrollIntoView({ block: "nearest" });
  };
  const playButton = (each) =>
    button(`▶ ${each.set_number}.${each.number}`, () => choose(each, true), "small");
  const buttons = new Map(session.repetitions.map((each) => [each, playButton(each)]));
  const measures = ["Time", "Target", "Reach", "Elbow", ...MEASURES.map(({ title }) => title)].map((title) =>
    numeric(title),
  );
  const line = (each) => [
    buttons.get(each),
    figure(each.end_s - each.start_s, 1, " s"),
    isKnown(each.target_reach) ? percent(each.target_reach) : "none",
    each.different_movement ? UNKNOWN : `${each.reached ? "" : "short, "}${percent(each.reach)}`,
    figure(each.elbow_deg, 0, "°"),
    ...MEASURES.map(({ key, digits, unit }) => figure(each[key], digits, unit)),
    el("span", { class: "badges" }, techniqueBadges(each, session), compensationText(each, session)),
  ];
  const chooseFirst = (stored) => {
    const playable = session.repetitions.filter(({ id }) => stored.has(id));
    const chosen = session.repetitions.find(({ id }) => id === place().repetition);
    const faulty = playable.find(({ verdicts }) => verdicts.compensated);
    if (stage.isConnected) choose(chosen ?? faulty ?? playable[0] ?? session.repetitions[0], false);
  };
  traces.then(chooseFirst, () => chooseFirst(new Map()));
  const list = card(
    "Repetitions",
    table(["Set, no.", ...measures, "Compensation"], session.repetitions.map(line)),
  );
  stage.classList.add("replay");
  return el("div", { class: "columns beside" }, list, stage);
}

function techniqueBadges({ different_movement: isDifferent, helped, rest_change: restChange }, { exercise }) {
  return [
    isDifferent ? badge("caution", "Another movement") : null,
    helped && !PRODUCT.exercises[exercise]?.isTwoHanded ? badge("caution", "Helped") : null,
    restChange ? badge("plain", nameIn(REST_CHANGE_NAMES, restChange)) : null,
  ];
}

function compensationText(repetition, { corrections, thresholds }) {
  const { verdicts, compensations, peaks, start_s: startS, end_s: endS } = repetition;
  if (!isKnown(verdicts.compensated)) return badge("unknown", "Not judged");
  const unjudged = PRODUCT.patterns.filter((pattern) => !isKnown(verdicts[pattern]));
  const names = unjudged.map((pattern) => PATTERN_NAMES[pattern].toLowerCase()).join(", ");
  const wasPrompted = corrections.some(({ time_s: timeS }) => startS <= timeS && timeS <= endS);
  const marks = compensations.map((pattern) => {
    const excess = (key) => (peaks[key] ?? 0) / (thresholds[key] ?? Infinity);
    const keys = PRODUCT.thresholdsOf[pattern];
    const key = keys.reduce((most, each) => (excess(each) > excess(most) ? each : most));
    return badge("caution", `${THRESHOLDS[key].title} ${figure(peaks[key], 1, THRESHOLDS[key].unit)}`);
  });
  return el(
    "span",
    { class: "badges" },
    verdicts.compensated ? marks : "None seen",
    wasPrompted && verdicts.compensated && el("small", {}, "the coach spoke up"),
    unjudged.length > 0 && el("small", {}, `not judged: ${names}`),
  );
}
