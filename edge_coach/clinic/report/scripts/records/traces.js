// Reads the keypoints that `records/traces.py` packs.

import { isKnown } from "../base/arithmetic.js";
import { fromBase64, inflate } from "../base/bytes.js";
import { unknownFormat } from "../base/errors.js";
import { PRODUCT } from "../product.js";

/** Frames of `{timeS, labels, points}`, by pattern and by joint. Null is not judged, or unseen. */
export async function unpackTrace(packed) {
  const { format, columns, timeUnitS, unknown } = PRODUCT.trace;
  const bytes = fromBase64(packed);
  if (bytes[0] !== format) throw unknownFormat("This trace");
  const values = new Int16Array(await inflate(bytes.subarray(1), "deflate").arrayBuffer());
  const length = values.length / columns;
  for (let at = 0; at < values.length; at++) if (at % length) values[at] += values[at - 1];
  return Array.from({ length }, (_, frame) => {
    const column = (index) =>
      values[index * length + frame] === unknown ? null : values[index * length + frame];
    const point = (index) => {
      const [x, y] = [0, 1].map((axis) => column(1 + PRODUCT.patterns.length + 2 * index + axis));
      return isKnown(x) && isKnown(y) ? [x, y] : null;
    };
    return {
      timeS: column(0) * timeUnitS,
      labels: Object.fromEntries(PRODUCT.patterns.map((pattern, index) => [pattern, column(1 + index)])),
      points: Object.fromEntries(PRODUCT.joints.map((joint, index) => [joint, point(index)])),
    };
  });
}
