// How the arm moved in each exercise, beyond the count.

import { groupBy, median, ratio } from "../base/arithmetic.js";
import { PRODUCT } from "../product.js";
import { compensationOf, tally } from "./compensation.js";
import { repetitionsOf } from "./record.js";

export function techniqueByExercise(sessions) {
  const done = sessions.filter(({ repetitions }) => repetitions.length);
  return [...groupBy(done, ({ exercise }) => exercise)].map(([name, group]) => {
    const repetitions = repetitionsOf(group);
    const { any, patterns } = compensationOf(group);
    const commonest = patterns.reduce((most, each) => (each.flagged > most.flagged ? each : most));
    const restChanges = groupBy(repetitions.map((each) => each.rest_change).filter(Boolean), (kind) => kind);
    return {
      name,
      reachedShare: ratio(repetitions.filter(({ reached }) => reached).length, repetitions.length),
      compensated: any,
      commonest: commonest.flagged ? commonest.pattern : null,
      helped: tally(repetitions, ({ helped }) => helped),
      isHelpPrescribed: Boolean(PRODUCT.exercises[name]?.isTwoHanded),
      different: tally(repetitions, (each) => each.different_movement),
      restChanges: [...restChanges].map(([kind, some]) => ({ kind, count: some.length })),
      elbowDeg: median(repetitions.map((each) => each.elbow_deg)),
    };
  });
}
