// How often the patient compensated, among the repetitions in which the camera could tell.

const QUANTITIES_OF = groupBy(Object.keys(THRESHOLDS), (key) => THRESHOLDS[key].pattern);

/** Only a repetition that was mostly judged has a score. */
function isJudged(repetition) {
  return isKnown(repetition.score);
}

/** True, false, or null where the camera could not tell. One view may show a lean but not a turn. */
function shows(repetition, pattern) {
  if (repetition.compensations.includes(pattern)) return true;
  const isMeasured = QUANTITIES_OF.get(pattern).every((key) => isKnown(repetition.peaks[key]));
  return isJudged(repetition) && isMeasured ? false : null;
}

function showsAny(repetition) {
  if (repetition.compensations.length) return true;
  return isJudged(repetition) ? false : null;
}

function tally(repetitions, verdictOf) {
  const verdicts = repetitions.map(verdictOf).filter(isKnown);
  const flagged = verdicts.filter(Boolean).length;
  return { flagged, judged: verdicts.length, share: ratio(flagged, verdicts.length) };
}

function compensationOf(sessions) {
  const repetitions = repetitionsOf(sessions);
  return {
    any: tally(repetitions, showsAny),
    patterns: PRODUCT.patterns.map((pattern) => ({
      pattern,
      ...tally(repetitions, (r) => shows(r, pattern)),
    })),
  };
}

/** The repetitions whose stored peak reaches a limit, which `limitOf` gives for each session. */
function wouldFlag(sessions, key, limitOf) {
  const verdicts = sessions.flatMap((session) => {
    const limit = limitOf(session);
    const measured = session.repetitions.filter((each) => isJudged(each) && isKnown(each.peaks[key]));
    return measured.map(({ peaks }) => peaks[key] >= limit);
  });
  return tally(verdicts, (verdict) => verdict);
}

function unjudgedOf(sessions) {
  const repetitions = repetitionsOf(sessions);
  const unseenS = sum(repetitions, (each) => secondsOf(each) * (1 - (each.judged_share ?? 0)));
  return {
    timeShare: ratio(unseenS, sum(repetitions, secondsOf)),
    total: repetitions.length,
    unscored: repetitions.filter((each) => !isJudged(each)).length,
    withoutSmoothness: repetitions.filter((each) => !isKnown(each.smoothness)).length,
  };
}
