// How often the patient compensated, among the repetitions in which the camera could tell.

import { isKnown, ratio, sum } from "../base/arithmetic.js";
import { PRODUCT } from "../product.js";
import { doneIn } from "./dose.js";

function tallyOf(flagged, judged) {
  return { flagged, judged, share: ratio(flagged, judged) };
}

/** Adds up one tally of the sessions' summaries, which `pick` gives. */
export function tally(sessions, pick) {
  const tallies = sessions.map(({ summary }) => pick(summary));
  return tallyOf(...["flagged", "judged"].map((key) => sum(tallies, (each) => each[key] ?? 0)));
}

export function compensationOf(sessions) {
  return {
    any: tally(sessions, ({ compensated }) => compensated),
    patterns: PRODUCT.patterns.map((pattern) => ({
      pattern,
      ...tally(sessions, ({ patterns }) => patterns[pattern]),
    })),
  };
}

/** The repetitions whose stored peak reaches a limit, which `limitOf` gives for each session. */
export function peakedAbove(sessions, key, limitOf) {
  const verdicts = sessions.flatMap((session) => {
    const limit = limitOf(session);
    const measured = session.repetitions.filter((each) => each.verdicts.judged && isKnown(each.peaks[key]));
    return measured.map(({ peaks }) => isKnown(limit) && peaks[key] >= limit);
  });
  return tallyOf(verdicts.filter(Boolean).length, verdicts.length);
}

export function unjudgedOf(sessions) {
  const [total, totalOf] = [doneIn(sessions), (pick) => sum(sessions, ({ totals }) => pick(totals))];
  return {
    timeShare: ratio(
      totalOf((each) => each.unjudged_s),
      totalOf((each) => each.moving_s),
    ),
    total,
    unscored: total - totalOf(({ measured }) => measured.score),
    withoutSmoothness: total - totalOf(({ measured }) => measured.smoothness),
  };
}
