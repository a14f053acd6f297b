// A stick figure as the camera saw it, with compensation marked.

import { isKnown, mean } from "../base/arithmetic.js";
import { svg } from "../base/dom.js";
import { PRODUCT } from "../product.js";

const TRUNK_JOINTS = ["left_shoulder", "right_shoulder", "right_hip", "left_hip"];
const HEAD_JOINTS = ["nose", "left_ear", "right_ear"];

/** The square that holds a whole repetition, or null if nobody was seen. Sizes are shares of its `size`. */
export function viewBoxOf(frames) {
  const points = frames.flatMap((frame) => Object.values(frame.points)).filter(isKnown);
  if (!points.length) return null;
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [[left, right], [top, bottom]] = [xs, ys].map((all) => [Math.min(...all), Math.max(...all)]);
  const size = 1.28 * Math.max(right - left, bottom - top, 1);
  return { size, box: [(left + right - size) / 2, (top + bottom - 1.08 * size) / 2, size, size].join(" ") };
}

/** Joins the points, with a break at each unseen one. */
function pathThrough(points, kind) {
  const steps = points.map((point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point}` : ""));
  return svg("path", { class: kind, d: steps.join("") });
}

function centreOf(points) {
  return [0, 1].map((axis) => mean(points.map((point) => point[axis])));
}

function dot(point, r, kind) {
  return point && svg("circle", { class: kind, cx: point[0], cy: point[1], r });
}

function bodyShapes({ points }, side, size) {
  const joints = (names) => names.map((name) => points[name]);
  const arm = (which) => joints(["shoulder", "elbow", "wrist"].map((part) => `${which}_${part}`));
  const face = joints(HEAD_JOINTS).filter(isKnown);
  const head = face.length ? centreOf(face) : null;
  const shoulders = joints(TRUNK_JOINTS.slice(0, 2));
  return [
    pathThrough([head, shoulders.every(isKnown) ? centreOf(shoulders) : null], "neck"),
    pathThrough(joints([...TRUNK_JOINTS, TRUNK_JOINTS[0]]), "trunk"),
    dot(head, 0.085 * size, "head"),
    dot(points.nose, 0.008 * size, "nose"),
    ["left", "right"].map((which) => pathThrough(arm(which), which === side ? "arm working" : "arm")),
    dot(points[`${side}_wrist`], 0.018 * size, "hand"),
  ];
}

export function skeletonShapes(frames, index, side, size) {
  const { labels, points } = frames[index];
  const isTrunkFaulty = PRODUCT.patterns.some(
    (pattern) => pattern !== "shoulder_elevation" && labels[pattern],
  );
  const trail = frames.slice(0, index + 1).map((frame) => frame.points[`${side}_wrist`]);
  return [
    svg("g", { class: "ghost" }, bodyShapes(frames[0], side, size)),
    svg("g", { class: isTrunkFaulty && "faulty" }, bodyShapes(frames[index], side, size)),
    pathThrough(trail, "trail"),
    labels.shoulder_elevation ? dot(points[`${side}_shoulder`], 0.06 * size, "ring") : null,
  ];
}
