// The face check-up: the upper and lower face apart, their trends, and one check-up's curves.

import { isKnown, newestFirst } from "../base/arithmetic.js";
import { dayText, whenText } from "../base/calendar.js";
import { el, fill } from "../base/dom.js";
import { badge, button, facts, longTable, note, numeric, reveal, table } from "../base/widgets.js";
import { counted, figure, nameIn, sentenceCase, STOP_NAMES } from "../base/wording.js";
import { chart, colour, lineChart, SERIES_STYLES } from "../views/charts.js";

const FACE_REGIONS = { upper: "Upper face", lower: "Lower face" };
const FACE_EXERCISES = {
  raising: "Raise eyebrows",
  frowning: "Frown",
  closing: "Close eyes",
  smiling: "Smile",
  baring: "Bare teeth",
  pursing: "Purse lips",
  blowing: "Blow out cheeks",
  closing_baring: "Close eyes, bare teeth",
  raising_pursing: "Raise eyebrows, purse lips",
};
const FACE_TRENDS = { upper: ["raising", "frowning", "closing"], lower: ["smiling"] };
const FACE_MOMENTS = ["Start", "Onset", "Top", "Release", "Back", "End"];

export const FACE_SECTION = {
  summary: faceSummary,
  render(rows) {
    const detail = el("div", { class: "stack" });
    const show = (row) => fill(detail, row && faceDetail(row));
    show(rows.findLast(({ measured }) => measured));
    return [detail, faceTrends(rows), faceAttempts(rows, (row) => reveal(show(row)))];
  },
};

/** Older check-ups have no uncertainty. */
function symmetryText(symmetry, uncertainty) {
  return `${figure(symmetry, 2)}${isKnown(uncertainty) ? ` ± ${figure(uncertainty, 2)}` : ""}`;
}

function faceRegionText(row, region) {
  const [symmetry, uncertainty, side, borderline] = ["symmetry", "uncertainty", "weak_side", "borderline"].map(
    (name) => row[`${region}_${name}`],
  );
  if (!isKnown(symmetry)) return "not measured";
  const verdict = side ? `, ${side} moves less` : borderline ? ", borderline" : "";
  return `${symmetryText(symmetry, uncertainty)}${verdict}${isKnown(uncertainty) ? "" : " (older method)"}`;
}

function isByOlderMethod({ takes }) {
  return Object.values(takes).some((take) => isKnown(take.symmetry) && !isKnown(take.uncertainty));
}

function faceSideText({ weak_side, lesser_side, borderline }) {
  if (weak_side) return `${sentenceCase(weak_side)}${borderline ? " (borderline)" : ""}`;
  return borderline ? `Borderline (${lesser_side})` : "Neither";
}

function faceSummary(rows) {
  const latest = rows.findLast(({ measured }) => measured);
  if (!latest) return `${counted(rows.length, "attempt")}, with nothing measured.`;
  const [upper, lower] = Object.keys(FACE_REGIONS).map((region) => faceRegionText(latest, region));
  return `Latest symmetry (${dayText(latest)}; 1 is even): upper face ${upper}; lower face ${lower}.`;
}

function faceDetail(row) {
  const curves = el("div", { class: "stack" });
  const show = (name) => fill(curves, faceCurves(name, row.takes[name].curves));
  const names = Object.keys(row.takes);
  const drawn = names.filter((name) => row.takes[name].curves);
  show(drawn.includes("smiling") ? "smiling" : drawn[0]);
  const cells = (name) => {
    const take = row.takes[name];
    const title = nameIn(FACE_EXERCISES, name);
    if (!take.curves) {
      const cause = sentenceCase(take.not_measured).toLowerCase();
      return [title, "", "", badge("caution", `Not measured: ${cause}`), "", "", ""];
    }
    const compared = isKnown(take.symmetry);
    return [
      button(title, () => reveal(show(name)), "link"),
      FACE_REGIONS[take.region],
      compared ? symmetryText(take.symmetry, take.uncertainty) : "",
      compared ? faceSideText(take) : "Practice only",
      isKnown(take.other_symmetry) ? `${figure(take.other_symmetry, 2)} (${take.other_lesser_side})` : "",
      figure(take.intensity, 3),
      figure(take.speed, 1),
    ];
  };
  const headings = ["Exercise", "Part", numeric("Symmetry"), "Moves less", numeric("Other take")];
  const regions = Object.entries(FACE_REGIONS).map(([region, name]) => [name, faceRegionText(row, region)]);
  return [
    el("h3", {}, `Symmetry, ${whenText(row)}`),
    facts(Object.fromEntries(regions)),
    table([...headings, numeric("Intensity"), numeric("Speed (/s)")], names.map(cells)),
    note(
      isByOlderMethod(row)
        ? "An older method made this check-up. It often named a side in an even face, so confirm it by eye."
        : "A side is named only if two takes both show it moving less, beyond their uncertainty (±) and a " +
            "healthy face's own unevenness. Borderline means that a weak side is neither shown nor ruled out.",
    ),
    note(
      "Symmetry is the smaller side's movement over the larger's. Sides are the patient's own. Intensity " +
        "is in eye spans (about 9 cm). The upper figure is from brows and lids, and the lower from the " +
        "smile. This is not a House–Brackmann grade, does not show whether an eye shuts fully, and cannot " +
        "rule out a stroke.",
    ),
    curves,
  ];
}

function faceChart(label, labels, series, max) {
  return el("figure", {}, el("figcaption", {}, label), lineChart({ label, labels, series, min: 0, max }));
}

function faceCurves(name, { left, right, symmetry, intensity, speed }) {
  const compared = left.some(isKnown);
  const step = (left.length - 1) / (FACE_MOMENTS.length - 1);
  const labels = left.map((_, at) => FACE_MOMENTS[at / step] ?? "");
  const curve = (label, series, max) => {
    const datasets = series.map(([title, data], at) => {
      const borderColor = colour(SERIES_STYLES[at].colour);
      return {
        label: title,
        data,
        borderColor,
        borderDash: at ? [6, 4] : [],
        borderWidth: 2,
        pointRadius: 0,
      };
    });
    const x = { ticks: { autoSkip: false, maxRotation: 0 }, grid: { display: false } };
    const plugins = { legend: { display: series.length > 1, labels: { boxHeight: 0 } } };
    const picture = chart(
      "line",
      label,
      { labels, datasets },
      { scales: { x, y: { min: 0, max } }, plugins },
    );
    return el("figure", {}, el("figcaption", {}, label), picture);
  };
  return [
    el("h3", {}, `Curves: ${nameIn(FACE_EXERCISES, name).toLowerCase()}`),
    el(
      "div",
      { class: "columns" },
      curve("Movement (eye spans)", Object.entries(compared ? { Left: left, Right: right } : { intensity })),
      compared && curve("Symmetry", [["Symmetry", symmetry]], 1),
      curve("Speed (/s)", [["Speed", speed]]),
    ),
  ];
}

/** Draws a line for each exercise, since a check-up may have missed some. */
function faceTrends(rows) {
  const measured = rows.filter((row) => row.measured);
  const trend = (region, indicator, max) => {
    const series = FACE_TRENDS[region]
      .map((name) => ({
        name: FACE_EXERCISES[name],
        values: measured.map(({ takes }) => takes[name]?.[indicator] ?? null),
      }))
      .filter(({ values }) => values.some(isKnown));
    return faceChart(`${FACE_REGIONS[region]}: ${indicator}`, measured.map(dayText), series, max);
  };
  const pair = (indicator, max) =>
    el("div", { class: "columns" }, trend("upper", indicator, max), trend("lower", indicator, max));
  return (
    measured.length > 1 && [
      el("h3", {}, "Trend"),
      note("A change in symmetry within the two check-ups' uncertainties may be the camera's own error."),
      measured.some(isByOlderMethod) && note("Check-ups with no ± are by an older, rougher method."),
      pair("symmetry", 1),
      pair("intensity"),
    ]
  );
}

function faceAttempts(rows, show) {
  const cells = (row) => [
    row.measured ? button(whenText(row), () => show(row), "link") : whenText(row),
    String(row.measured),
    ...Object.keys(FACE_REGIONS).map((region) => faceRegionText(row, region)),
    row.stop_reason ? badge("caution", `Incomplete: ${nameIn(STOP_NAMES, row.stop_reason)}`) : "Complete",
  ];
  const headings = ["When", numeric("Exercises measured"), ...Object.values(FACE_REGIONS), "End"];
  return [el("h3", {}, "Every attempt"), longTable(headings, newestFirst(rows), cells, 10)];
}
