// How the arm moved in each exercise, beyond the count.

import { addCounts, groupBy, median, ratio, sum } from "../base/arithmetic.js";
import { PRODUCT } from "../product.js";
import { compensationOf, tally } from "./compensation.js";
import { doneIn } from "./dose.js";

export function techniqueByExercise(sessions) {
  const done = sessions.filter(({ summary }) => summary.done);
  return [...groupBy(done, ({ exercise }) => exercise)].map(([name, group]) => {
    const { any, patterns } = compensationOf(group);
    const commonest = patterns.reduce((most, each) => (each.flagged > most.flagged ? each : most));
    const countsOf = (key) => addCounts(group.map(({ totals }) => totals[key]));
    return {
      name,
      reachedShare: ratio(
        sum(group, ({ summary }) => summary.reached),
        doneIn(group),
      ),
      compensated: any,
      commonest: commonest.flagged ? commonest.pattern : null,
      helped: tally(group, ({ helped }) => helped),
      isHelpPrescribed: Boolean(PRODUCT.exercises[name]?.isTwoHanded),
      different: tally(group, (each) => each.different_movement),
      restChanges: countsOf("rest_changes").map(([kind, count]) => ({ kind, count })),
      elbowDeg: median(countsOf("elbow_degs").flatMap(([deg, count]) => Array(count).fill(Number(deg)))),
    };
  });
}
