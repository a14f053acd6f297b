// Pain, warning signs and early stops.

import { newestFirst } from "../base/arithmetic.js";
import { checkUpTitle, exerciseTitle, nameIn, sentenceCase, STOP_NAMES } from "../base/wording.js";

const MOMENT_NAMES = { pain_before: "before", pain_during: "during", pain_after: "after" };
const SITE_NAMES = {
  shoulder: "in the shoulder",
  arm: "in the arm",
  hand: "in the hand",
  elsewhere: "outside the arm",
};
const HOLD_NAMES = {
  strong_pain: "exercise held for the day",
  repeated_pain: "exercise held until a new plan",
};

const standingAnswers = (visit) => visit.answers.filter((row) => !row.taken_back);
const answered = (answer) => (visit) => standingAnswers(visit).some((row) => row.answer === answer);
const isGraveSlip = (row) => row.taken_back && ["warning_signs", "strong_pain"].includes(row.answer);
const stoppedFor = (reason) => (visit) =>
  [visit, ...visit.sessions, ...visit.checkUps].some((row) => row.stop_reason === reason);

/** The kinds of concern, the gravest first. A visit is counted once, under the first that fits it. */
export const CONCERNS = [
  { title: "Stroke warning signs", tone: "alert", fits: answered("warning_signs") },
  { title: "Strong pain", tone: "alert", fits: answered("strong_pain") },
  { title: "Stopped for pain", tone: "alert", fits: stoppedFor("pain") },
  { title: "Pain, amount not given", tone: "alert", fits: answered("pain") },
  { title: "Mild pain", tone: "caution", fits: answered("mild_pain") },
  { title: "Felt different", tone: "caution", fits: answered("different") },
  { title: "Taken back", tone: "plain", fits: (visit) => visit.answers.some(isGraveSlip) },
  { title: "Ended early", tone: "plain", fits: (visit) => earlyStops(visit).length > 0 },
];

/** The visits that give concern, the gravest first and then the newest. */
export function concernsOf(visits) {
  return newestFirst(visits)
    .map((visit) => ({ visit, rank: CONCERNS.findIndex(({ fits }) => fits(visit)) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map((found) => ({ ...CONCERNS[found.rank], ...found }));
}

function earlyStops(visit) {
  const [sessions, checkUps] = [visit.sessions, visit.checkUps].map((rows) =>
    rows.filter((row) => row.stop_reason),
  );
  const stops = [...sessions.map(sessionStopText), ...checkUps.map(checkUpStopText)];
  const isListed = [...sessions, ...checkUps].some((row) => row.stop_reason === visit.stop_reason);
  if (!visit.stop_reason || isListed) return stops;
  const moment = visit.sessions.length ? "Ended early" : "Ended before any exercise";
  return [...stops, `${moment} (${nameIn(STOP_NAMES, visit.stop_reason)})`];
}

function checkUpStopText({ title, stop_reason: reason }) {
  return `${checkUpTitle(title)} ended early (${nameIn(STOP_NAMES, reason)})`;
}

function sessionStopText(session) {
  const reason = nameIn(STOP_NAMES, session.stop_reason);
  const count = `${session.summary.done} of ${repetitionsAsked(session)}`;
  return `${exerciseTitle(session.exercise)} ended at ${count} (${reason})`;
}

export function repetitionsAsked(session) {
  return session.sets * session.repetitions_per_set;
}

function answerText(row) {
  if (row.taken_back) return `Taken back as a slip: ${saidText(row).toLowerCase()}`;
  const outcome = row.answer === "warning_signs" ? "told to call for help" : HOLD_NAMES[row.hold];
  return outcome ? `${saidText(row)}; ${outcome}` : saidText(row);
}

function saidText({ topic, answer, site }) {
  if (answer === "warning_signs") return "Reported new weakness, droop or speech trouble";
  if (answer === "different") return "Felt different from usual";
  if (answer === "tired") return topic === "tiredness_before" ? "Low energy before" : "Tired after";
  const where = site ? ` ${nameIn(SITE_NAMES, site)}` : "";
  return `${sentenceCase(answer)}${where} ${nameIn(MOMENT_NAMES, topic)} exercise`;
}

export function visitSummary(visit) {
  const said = visit.answers.filter(({ answer }) => answer !== "fine").map(answerText);
  return [...said, ...earlyStops(visit)].map((sentence) => `${sentence}.`).join(" ");
}

/** Counts the visits with each answer. An unanswered question is no sign of being free of pain. */
export function answerCounts(visits) {
  const count = (test) => visits.filter((visit) => standingAnswers(visit).some(test)).length;
  return {
    askedOfPain: count(({ topic }) => topic in MOMENT_NAMES),
    lowEnergy: count(({ topic, answer }) => topic === "tiredness_before" && answer === "tired"),
    tiredAfter: count(({ topic, answer }) => topic === "tiredness_after" && answer === "tired"),
  };
}
