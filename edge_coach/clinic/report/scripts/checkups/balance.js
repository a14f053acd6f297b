// The balance check-up: one recording in detail, the trend, and every attempt.

import { isKnown, mean, median, newestFirst } from "../base/arithmetic.js";
import { fromBase64 } from "../base/bytes.js";
import { dayText, whenText } from "../base/calendar.js";
import { el, fill, svg } from "../base/dom.js";
import { unknownFormat, UserError } from "../base/errors.js";
import { badge, button, longTable, note, numeric, reveal, table } from "../base/widgets.js";
import { counted, figure, nameIn, sentenceCase, STOP_NAMES } from "../base/wording.js";
import { chart, colour, lineChart } from "../views/charts.js";

const BALANCE_PHASES = ["Before", "During", "After"];
// What `balance/stored.py` means by a path of this format.
const BALANCE = { format: 1, rateHz: 40, unitMm: 0.01, settlingS: 10, changesS: [15, 50], durationS: 70 };

export const BALANCE_SECTION = {
  summary: balanceSummary,
  render(rows) {
    const detail = el("div", { class: "balance" });
    const show = (row) => fill(detail, row && balanceDetail(row));
    show(rows.findLast(isWholeBalance) ?? rows.findLast(({ path }) => path));
    return [detail, balanceTrend(rows), balanceAttempts(rows, (row) => reveal(show(row)))];
  },
};

function isWholeBalance(row) {
  return isKnown(row.style);
}

function balanceCondition({ condition, sway_shown: isShownLive }) {
  return `${sentenceCase(condition).toLowerCase()}, sway ${isShownLive ? "shown" : "hidden"}`;
}

function balanceSummary(rows) {
  const complete = rows.filter(isWholeBalance);
  const count = `${complete.length} of ${counted(rows.length, "attempt")} complete.`;
  if (!complete.length) return count;
  const latest = complete.at(-1);
  const [before, during] = latest.periods.map((each) => figure(each.velocity_cm_s, 1, " cm/s"));
  const middle = `${during} in the middle phase (${balanceCondition(latest)})`;
  return `${count} Latest (${dayText(latest)}): sway of ${before} at first, and ${middle}.`;
}

/** Points in millimetres, to the patient's right and forwards, from where they settled. */
export function balancePath({ path }) {
  const { format, rateHz, unitMm, settlingS } = BALANCE;
  const bytes = fromBase64(path);
  if (bytes[0] !== format) throw unknownFormat("This sway path");
  const view = new DataView(bytes.buffer, 1);
  const at = (index) => view.getInt16(2 * index, true) * unitMm;
  const points = Array.from({ length: view.byteLength / 4 }, (_, index) => [
    at(2 * index),
    at(2 * index + 1),
  ]);
  const settling = points.slice(0, settlingS * rateHz);
  const [middleX, middleY] = [0, 1].map((axis) => median(settling.map((point) => point[axis])));
  return points.map(([x, y], index) => ({ x: x - middleX, y: y - middleY, s: index / rateHz }));
}

function balanceDetail(row) {
  try {
    return balanceRecording(row, balancePath(row));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return el("p", { class: "message alert" }, error.message);
  }
}

function balanceRecording(row, points) {
  const cutShort =
    !isWholeBalance(row) && ` It ended after ${figure(row.recorded_s, 0, " s")}, so it has no figures.`;
  return [
    el("h3", {}, `Sway path, ${whenText(row)}`),
    note(`Middle phase: ${balanceCondition(row)}. Seen from above, with forwards at the top.`, cutShort),
    el("div", { class: "columns" }, balancePaths(row, points)),
    isWholeBalance(row) && [
      el("h3", {}, "Phases found in the sway"),
      balanceDistanceChart(row, points),
      balancePhaseTable(row.style),
      note(
        "Each phase is fitted as a Cox–Ingersoll–Ross process: μ is the distance that sway returns to, " +
          "λ how quickly, and σ how noisily. A wide interval means that no clear change was found.",
      ),
    ],
  ];
}

/** One picture for each prescribed phase, all to the same scale. */
function balancePaths(row, points) {
  const { changesS, durationS } = BALANCE;
  const edges = [0, ...changesS, durationS];
  const reach = 10 * Math.ceil(Math.max(1, ...points.map(({ x, y }) => Math.hypot(x, y))) / 10);
  return BALANCE_PHASES.map((name, at) => {
    const own = points.filter(({ s }) => s >= edges[at] && s < edges[at + 1]);
    const title = `${name}, ${edges[at]} to ${edges[at + 1]} s`;
    const { velocity_cm_s: velocity, area_cm2: area } = row.periods?.[at] ?? {};
    const picture = svg(
      "svg",
      { class: "sway", role: "img", "aria-label": `Sway path: ${title}`, viewBox: "-102 -102 204 204" },
      svg("circle", { r: 100 }),
      svg("path", { d: "M-100 0H100M0-100V100" }),
      svg("text", { x: -100, y: -94 }, `Radius ${reach} mm`),
      svg("polyline", { points: own.map(({ x, y }) => [(100 * x) / reach, (-100 * y) / reach]).join(" ") }),
    );
    const measures = row.periods && note(`${figure(velocity, 2, " cm/s")}, area ${figure(area, 1, " cm²")}`);
    return el("figure", {}, el("figcaption", {}, el("strong", {}, title), measures), picture);
  });
}

function balanceDistanceChart({ style }, points) {
  const { changesS, durationS } = BALANCE;
  const distances = points.map(({ x, y, s }) => ({ x: s, y: Math.hypot(x, y) }));
  const edges = [0, ...style.change_points_s, durationS];
  const means = style.phases.flatMap((_, at) => {
    const ends = edges.slice(at, at + 2);
    const level = mean(distances.filter(({ x }) => x >= ends[0] && x < ends[1]).map(({ y }) => y));
    return ends.map((x) => ({ x, y: level }));
  });
  const top = 5 * Math.ceil(Math.max(1, ...distances.map(({ y }) => y)) / 5);
  const line = (label, data, shade, borderWidth) => {
    const [borderColor, backgroundColor] = [colour(shade), colour(shade)];
    return { label, data, borderColor, backgroundColor, borderWidth, pointRadius: 0, pointHoverRadius: 0 };
  };
  const band = changesS.map((x) => ({ x, y: top }));
  const datasets = [
    line("Mean of each phase found", means, "--caution", 2.5),
    line("Distance from the starting place (mm)", distances, "--accent", 1),
    { ...line("Prescribed middle phase", band, "--band", 0), fill: "origin" },
  ];
  const ticks = { stepSize: 5, maxRotation: 0, callback: (seconds) => `${seconds} s` };
  return chart(
    "line",
    "Distance from the starting place through the recording",
    { datasets },
    {
      scales: { x: { type: "linear", min: 0, max: durationS, ticks }, y: { min: 0, max: top } },
      plugins: { legend: { display: true, labels: { boxHeight: 6 } }, tooltip: { enabled: false } },
    },
  );
}

function balancePhaseTable({ phases, change_points_s: changes, change_intervals_s: intervals }) {
  const rows = phases.map((phase, at) => [
    String(at + 1),
    figure([0, ...changes][at], 1, " s"),
    at ? `${intervals[at - 1].map((end) => figure(end, 1)).join(" to ")} s` : "",
    ...["mu", "lambda", "sigma"].map((name) => figure(phase[name], 2)),
    phase.valid ? "Valid" : badge("caution", `Not valid: ${phase.flaw}`),
  ]);
  const figures = ["Begins", "95% interval", "μ (mm)", "λ (/s)", "σ"].map(numeric);
  return table(["Phase", ...figures, "Fit"], rows);
}

/** Draws the trend of the recordings that were made in the same way as the latest. */
function balanceTrend(rows) {
  const complete = rows.filter(isWholeBalance);
  const alike = complete.filter((row) => balanceCondition(row) === balanceCondition(complete.at(-1)));
  const trend = (label, key) => {
    const series = BALANCE_PHASES.map((name, at) => ({
      name,
      values: alike.map((row) => row.periods[at][key]),
    }));
    const picture = lineChart({ label, labels: alike.map(dayText), series, min: 0 });
    return el("figure", {}, el("figcaption", {}, label), picture);
  };
  return (
    alike.length > 1 && [
      el("h3", {}, "Trend"),
      note(`${counted(alike.length, "recording")} made alike: ${balanceCondition(alike[0])}.`),
      el(
        "div",
        { class: "columns" },
        trend("Velocity (cm/s)", "velocity_cm_s"),
        trend("Area (cm²)", "area_cm2"),
      ),
    ]
  );
}

function balanceAttempts(rows, show) {
  const cells = (row) => [
    row.path ? button(whenText(row), () => show(row), "link") : whenText(row),
    sentenceCase(balanceCondition(row)),
    figure(row.velocity_cm_s, 2),
    figure(row.area_cm2, 1),
    figure(row.rms_cm, 2),
    figure(row.weight_kg, 0),
    row.stop_reason ? badge("caution", `Incomplete: ${nameIn(STOP_NAMES, row.stop_reason)}`) : "Complete",
  ];
  const figures = ["Velocity (cm/s)", "Area (cm²)", "RMS (cm)", "Load (kg)"].map(numeric);
  return [
    el("h3", {}, "Every attempt"),
    longTable(["When", "Middle phase", ...figures, "End"], newestFirst(rows), cells, 10),
    note("Holding the support lowers both sway and load. Sway on a Wii board is not a measure of fall risk."),
  ];
}
