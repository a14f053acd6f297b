// Whether a measure has moved by more than it varies from one session to the next anyway.

import { groupBy, isKnown, mean } from "../base/arithmetic.js";
import { PRODUCT } from "../product.js";
import { doneIn } from "./dose.js";
import { within } from "./periods.js";
import { withoutLeftOut } from "./record.js";

/** Figures of a session's `summary`. `axis` is the least that a chart spans, so that it magnifies no trifle. */
export const MEASURES = [
  { key: "range_deg", title: "Range", unit: "°", digits: 0, axis: 20, min: 0 },
  { key: "smoothness", title: "Smoothness", unit: "", digits: 2, axis: 0.3 },
  { key: "score", title: "Score", unit: "", digits: 0, axis: 20, min: 0, max: 100 },
];
// A game's range drifts with its targets, even for an unchanged arm. The reach test is the measure of that.
const GAME_MEASURES = MEASURES.filter(({ key }) => key !== "range_deg");
const MIN_REPETITIONS = 3; // for a session to be a point
export const MIN_NOISE_SESSIONS = 5;
const NOISE_SESSIONS = 30; // a short period borrows earlier sessions up to this many
export const LONG_TREND_SESSIONS = 28; // from which a week's worth is averaged

/** Gives a trend for each exercise, arm and camera view in the period, since others' figures do not compare. */
export function trendsOf(record, period) {
  const sessions = withoutLeftOut(record.tables.sessions).filter(
    (session) => session.when.from <= period.to && !session.extra_round, // a tired arm would count a day twice
  );
  const groups = groupBy(sessions, ({ exercise, side, view }) => `${exercise} ${side} ${view}`);
  return [...groups.values()]
    .filter((group) => doneIn(within(period, group)))
    .map((group) => {
      const { exercise, side, view } = group[0];
      const measures = PRODUCT.exercises[exercise]?.isGame ? GAME_MEASURES : MEASURES;
      return { exercise, side, view, measures: measures.map((measure) => trendOf(group, period, measure)) };
    });
}

function trendOf(sessions, period, measure) {
  const all = sessions.flatMap((session) => {
    const measured = session.totals.measured[measure.key];
    const value = session.summary[measure.key];
    return measured < MIN_REPETITIONS ? [] : [{ when: session.when, value }];
  });
  const points = within(period, all);
  const recent = all.slice(-Math.max(points.length, NOISE_SESSIONS));
  const [values, history] = [points, recent].map((some) => some.map(({ value }) => value));
  return { measure, points, ...compareEnds(values, history, 10 ** -measure.digits) };
}

/** The mean of the last few values against that of the first few. The noise is never under `least`. */
export function compareEnds(values, history, least) {
  const span = Math.max(
    1,
    Math.min(Math.floor(values.length / 2), values.length < LONG_TREND_SESSIONS ? 3 : 7),
  );
  const running = values.map((_, at) => (at + 1 < span ? null : mean(values.slice(at + 1 - span, at + 1))));
  const [first, last] = [running[span - 1] ?? null, running.at(-1) ?? null];
  const change = values.length > 1 ? last - first : null;
  const isEnough = isKnown(change) && history.length >= MIN_NOISE_SESSIONS;
  const noise = isEnough ? Math.max(noiseOf(history, span), least) : null;
  return { running, first, last, change, noise, verdict: verdictOn(change, noise) };
}

/** Whether a change is `higher`, `lower` or `steady` against its noise. Null if either is unknown. */
export function verdictOn(change, noise) {
  if (!isKnown(change) || !isKnown(noise)) return null;
  return Math.abs(change) <= noise ? "steady" : change > 0 ? "higher" : "lower";
}

/**
 * The 95% limit of the difference between two means of `span` sessions, when nothing has changed.
 * The spread comes from successive differences, which a slow recovery hardly widens.
 */
function noiseOf(values, span) {
  const squares = values.slice(1).map((value, at) => (value - values[at]) ** 2);
  const spread = Math.sqrt(mean(squares) / 2);
  const freedom = (2 * squares.length ** 2) / (3 * squares.length - 1); // neighbouring differences share a value
  const studentT = 1.96 + 2.37 / freedom + 4.4 / freedom ** 2; // within 2% of the tables from 2.5 degrees
  return studentT * spread * Math.sqrt(2 / span);
}
