// Whether a measure has moved by more than it varies from one session to the next anyway.

/**
 * `typical` sums up a session. Most scores are 100, so their median would hide the rest.
 * `axis` is the least that a chart spans, so that it does not magnify a trifle.
 */
const MEASURES = [
  { key: "range_deg", title: "Range", unit: "°", digits: 0, typical: median, axis: 20, min: 0 },
  { key: "smoothness", title: "Smoothness", unit: "", digits: 2, typical: median, axis: 0.3 },
  { key: "score", title: "Score", unit: "", digits: 0, typical: mean, axis: 20, min: 0, max: 100 },
];
const MIN_REPETITIONS = 3; // for a session to be a point
const MIN_FOR_NOISE = 5; // sessions
const BEST_FOR_NOISE = 30; // a short period borrows earlier sessions up to this many
const LONG_TREND = 28; // sessions, from which a week's worth is averaged

/** One for each exercise, arm and camera view in the period, since others' figures do not compare. */
function trendsOf(record, period) {
  const sessions = withoutStrays(record.tables.sessions).filter(({ when }) => when.from <= period.to);
  const groups = groupBy(sessions, ({ exercise, side, view }) => `${exercise} ${side} ${view}`);
  return [...groups.values()]
    .filter((group) => doneIn(within(period, group)))
    .map((group) => {
      const { exercise, side, view } = group[0];
      return { exercise, side, view, measures: MEASURES.map((measure) => trendOf(group, period, measure)) };
    });
}

function trendOf(sessions, period, measure) {
  const all = sessions.flatMap((session) => {
    const values = session.repetitions.map((each) => each[measure.key]).filter(isKnown);
    return values.length < MIN_REPETITIONS ? [] : [{ when: session.when, value: measure.typical(values) }];
  });
  const points = within(period, all);
  const recent = all.slice(-Math.max(points.length, BEST_FOR_NOISE));
  const [values, history] = [points, recent].map((some) => some.map(({ value }) => value));
  return { measure, points, ...compareEnds(values, history, 10 ** -measure.digits) };
}

/** The mean of the last few values against that of the first few. The noise is never under `least`. */
function compareEnds(values, history, least) {
  const span = Math.max(1, Math.min(Math.floor(values.length / 2), values.length < LONG_TREND ? 3 : 7));
  const running = values.map((_, at) => (at + 1 < span ? null : mean(values.slice(at + 1 - span, at + 1))));
  const [first, last] = [running[span - 1] ?? null, running.at(-1) ?? null];
  const change = values.length > 1 ? last - first : null;
  const isEnough = isKnown(change) && history.length >= MIN_FOR_NOISE;
  const noise = isEnough ? Math.max(noiseOf(history, span), least) : null;
  const verdict = isEnough ? (Math.abs(change) <= noise ? "steady" : change > 0 ? "higher" : "lower") : null;
  return { running, first, last, change, noise, verdict };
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
