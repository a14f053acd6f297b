// Finds each exercise of one plan in another, though it may have been changed, moved or listed twice.

import { flatten } from "../base/arithmetic.js";

/** Maps each of `before` to the likest of its name in `after`. One that was removed has no entry. */
export function pairExercises(before, after) {
  const candidates = before
    .flatMap((old) => after.filter(({ name }) => name === old.name).map((now) => [old, now]))
    .sort((a, b) => differences(...a) - differences(...b));
  const pairs = new Map();
  for (const [old, now] of candidates) {
    if (!pairs.has(old) && ![...pairs.values()].includes(now)) pairs.set(old, now);
  }
  return pairs;
}

function differences(old, now) {
  const settings = flatten(now);
  return Object.entries(flatten(old)).filter(([path, value]) => value !== settings[path]).length;
}
