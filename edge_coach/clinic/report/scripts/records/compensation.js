// How often the patient compensated, among the repetitions in which the camera could tell.

import { isKnown, ratio, sum } from "../base/arithmetic.js";
import { PRODUCT } from "../product.js";
import { secondsOf } from "./dose.js";
import { repetitionsOf } from "./record.js";

export function isCompensated({ verdicts }) {
  return verdicts.compensated;
}

export function tally(repetitions, verdictOf) {
  const verdicts = repetitions.map(verdictOf).filter(isKnown);
  const flagged = verdicts.filter(Boolean).length;
  return { flagged, judged: verdicts.length, share: ratio(flagged, verdicts.length) };
}

export function compensationOf(sessions) {
  const repetitions = repetitionsOf(sessions);
  return {
    any: tally(repetitions, isCompensated),
    patterns: PRODUCT.patterns.map((pattern) => ({
      pattern,
      ...tally(repetitions, ({ verdicts }) => verdicts[pattern]),
    })),
  };
}

/** The repetitions whose stored peak reaches a limit, which `limitOf` gives for each session. */
export function wouldFlag(sessions, key, limitOf) {
  const verdicts = sessions.flatMap((session) => {
    const limit = limitOf(session);
    const measured = session.repetitions.filter((each) => each.verdicts.judged && isKnown(each.peaks[key]));
    return measured.map(({ peaks }) => isKnown(limit) && peaks[key] >= limit);
  });
  return tally(verdicts, (verdict) => verdict);
}

export function unjudgedOf(sessions) {
  const repetitions = repetitionsOf(sessions);
  const unseenS = sum(repetitions, (each) => secondsOf(each) * (1 - (each.judged_share ?? 0)));
  return {
    timeShare: ratio(unseenS, sum(repetitions, secondsOf)),
    total: repetitions.length,
    unscored: repetitions.filter((each) => !each.verdicts.judged).length,
    withoutSmoothness: repetitions.filter((each) => !isKnown(each.smoothness)).length,
  };
}
