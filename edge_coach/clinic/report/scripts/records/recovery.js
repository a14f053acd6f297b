// Whether the reach test has moved, since the first one, by more than its error.

import { isKnown } from "../base/arithmetic.js";
import { PRODUCT } from "../product.js";
import { verdictOn } from "./trends.js";

const LEVEL_TESTS = 8; // a gain has stopped if this many further tests add nothing beyond the error

/**
 * Compares the `first` complete test of the arm with the `last` up to the end of the period; null without one.
 * The period's start does not limit it, since a week holds one test.
 */
export function recoveryOf({ tables }, period) {
  const complete = tables.reach_tests.filter(({ reach, when }) => isKnown(reach) && when.from <= period.to);
  if (!complete.length) return null;
  const last = complete.at(-1);
  const tests = complete.filter(({ side }) => side === last.side);
  const [first] = tests;
  const { error } = PRODUCT.reachTest;
  const since = (earlier) =>
    earlier && earlier !== last ? verdictOn(last.reach - earlier.reach, error) : null;
  const best = tests.reduce((most, each) => (each.reach > most.reach ? each : most));
  const course = courseOf(since(first), since(best), since(tests.at(-1 - LEVEL_TESTS)));
  return { tests, first, best, last, error, verdict: since(first), course };
}

/** Names the course. A gain is not called improving once part of it is lost, or it has long stopped. */
function courseOf(sinceFirst, sinceBest, lately) {
  if (sinceFirst === "lower") return "declining";
  if (sinceFirst !== "higher") return sinceFirst ?? "unknown";
  if (sinceBest === "lower") return "fallen";
  return lately === "steady" ? "level" : "improving";
}
