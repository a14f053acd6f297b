// The reach test: its fan of directions, and every attempt.

import { isKnown, newestFirst } from "../base/arithmetic.js";
import { dayText, whenText } from "../base/calendar.js";
import { el, svg } from "../base/dom.js";
import { badge, longTable, note, numeric } from "../base/widgets.js";
import { counted, nameIn, percent, sentenceCase, STOP_NAMES } from "../base/wording.js";
import { PRODUCT } from "../product.js";

const BEARINGS_DEG = PRODUCT.reachTest.bearingsDeg;
const HEALTHY_RADIUS = 100; // in the picture's units
const MAX_DRAWN_SHARE = 1.1;
const LABEL_SHARE = 1.15;

export const REACH_SECTION = {
  summary(rows) {
    const complete = rows.filter(({ reach }) => isKnown(reach));
    return `${complete.length} of ${counted(rows.length, "attempt")} complete.`;
  },
  render(rows) {
    const directions = Object.keys(BEARINGS_DEG);
    const cells = (row) =>
      [
        whenText(row),
        sentenceCase(row.side),
        el("strong", {}, percent(row.reach)),
        directions.map((name) => percent(shareIn(row, name))),
        row.stop_reason ? badge("caution", `Incomplete: ${nameIn(STOP_NAMES, row.stop_reason)}`) : "Complete",
      ].flat();
    const headings = ["When", "Arm", ...["overall", ...directions].map(sentenceCase).map(numeric), "End"];
    return [
      longTable(headings, newestFirst(rows), cells, 10),
      note("How far the hand went without compensating, as a share of a healthy arm's reach."),
    ];
  },
};

function shareIn({ directions }, name) {
  return directions.find((each) => each.name === name)?.share ?? null;
}

/** Draws the latest test over the first, if that is another, as the therapist would see it facing the patient. */
export function reachFan(first, last) {
  const outward = last.side === "left" ? 1 : -1;
  const pointAt = (bearingDeg, share) => {
    const [angle, radius] = [(bearingDeg * Math.PI) / 180, HEALTHY_RADIUS * share];
    return [outward * radius * Math.sin(angle), -radius * Math.cos(angle)];
  };
  const shape = (shareOf, kind) => {
    const tips = Object.entries(BEARINGS_DEG).map(([name, bearingDeg]) =>
      pointAt(bearingDeg, Math.min(shareOf(name) ?? 0, MAX_DRAWN_SHARE)),
    );
    return svg("polygon", { class: kind, points: [[0, 0], ...tips].join(" ") });
  };
  const tests = [...new Set([first, last])];
  const levels = (name) => tests.map((test) => percent(shareIn(test, name))).join(" → ");
  const spokes = Object.entries(BEARINGS_DEG).map(([name, bearingDeg]) => {
    const [x, y] = pointAt(bearingDeg, LABEL_SHARE);
    const place = { x: 1.18 * x, "text-anchor": "middle" };
    return [
      svg("path", { d: `M0 0L${pointAt(bearingDeg, 1)}` }),
      svg("text", { ...place, y: y - 8 }, sentenceCase(name)),
      svg("text", { ...place, y: y + 3, class: "levels" }, levels(name)),
    ];
  });
  const label = Object.keys(BEARINGS_DEG).map((name) => `${sentenceCase(name)} ${levels(name)}`);
  const picture = svg(
    "svg",
    {
      class: "fan",
      role: "img",
      "aria-label": `Reach by direction: ${label.join(", ")}`,
      viewBox: "-152 -134 304 140",
    },
    shape(() => 1, "healthy"),
    spokes,
    shape((name) => shareIn(last, name), "now"),
    first !== last && shape((name) => shareIn(first, name), "then"),
    svg("circle", { r: 3 }),
  );
  const key = (kind, text) => el("small", {}, el("i", { class: kind }), text);
  const keys = [
    first !== last && key("then", dayText(first)),
    key("now", dayText(last)),
    key("healthy", "A healthy arm"),
  ];
  return el("figure", {}, picture, el("figcaption", { class: "key" }, keys));
}
