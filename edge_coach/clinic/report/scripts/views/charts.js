// Charts, drawn by Chart.js. Each has a label that says in words what it shows.

import { groupBy, isKnown, sum } from "../base/arithmetic.js";
import { isoDate, monthDate, shortDate, whenText } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { figure } from "../base/wording.js";
import { WEEK_DAYS } from "../product.js";
import { isSettled } from "../records/dose.js";
import { LONG_TREND_SESSIONS, MIN_NOISE_SESSIONS } from "../records/trends.js";

export const SERIES_STYLES = [
  { colour: "--accent", pointStyle: "circle", borderDash: [] },
  { colour: "--caution", pointStyle: "rect", borderDash: [6, 3] },
  { colour: "--muted", pointStyle: "triangle", borderDash: [2, 3] },
];

export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}

export function chart(type, label, data, { scales = {}, plugins = {} } = {}) {
  const canvas = el("canvas", { role: "img", "aria-label": label });
  Chart.defaults.color = colour("--muted");
  Chart.defaults.font.family = colour("--font");
  const options = {
    animation: false,
    maintainAspectRatio: false,
    devicePixelRatio: Math.max(devicePixelRatio, 2), // sharp on paper too
    interaction: { mode: "index", intersect: false },
    plugins: { legend: { display: false }, ...plugins },
    scales: {
      x: {
        grid: { display: false },
        ticks: { maxRotation: 0, maxTicksLimit: 4, sampleSize: 4 },
        ...scales.x,
      },
      y: {
        grid: { color: colour("--faint") },
        border: { display: false },
        ticks: { maxTicksLimit: 4 },
        ...scales.y,
      },
    },
  };
  queueMicrotask(() => new Chart(canvas, { type, data, options })); // by then it has a place, and so a size
  return el("div", { class: "chart" }, canvas);
}

/** Up to three series of `{name, values}`. A null leaves a gap. */
export function lineChart({ label, labels, series, min, max }) {
  const datasets = series.map(({ name, values }, at) => {
    const { colour: shade, ...look } = SERIES_STYLES[at % SERIES_STYLES.length];
    const [borderColor, backgroundColor] = [colour(shade), colour(shade)];
    return { label: name, data: values, borderColor, backgroundColor, borderWidth: 2, clip: false, ...look };
  });
  const legend = { display: series.length > 1, labels: { usePointStyle: true, boxHeight: 7 } };
  return chart("line", label, { labels, datasets }, { scales: { y: { min, max } }, plugins: { legend } });
}

export function trendChart(label, { measure, points, running, first, noise }) {
  const level = (value) => ({
    data: points.map(() => value),
    pointRadius: 0,
    pointHitRadius: 0,
    borderWidth: 0,
  });
  const top = Math.min(first + noise, measure.max ?? Infinity);
  const bottom = Math.max(first - noise, measure.min ?? -Infinity);
  const band = [level(top), { ...level(bottom), fill: "-1", backgroundColor: colour("--band") }];
  const isDense = points.length > 3 * LONG_TREND_SESSIONS;
  const dots = {
    showLine: false,
    pointRadius: isDense ? 1 : points.length > LONG_TREND_SESSIONS ? 1.75 : 3,
    backgroundColor: colour("--dot"),
    borderWidth: 0,
  };
  const datasets = [
    { label: "Running mean", data: running, borderColor: colour("--accent"), borderWidth: 2, pointRadius: 0 },
    { label: "Session", data: points.map(({ value }) => value), clip: false, ...dots },
    ...(isKnown(noise) ? band : []),
  ];
  const dateOf = points.at(-1).when.from - points[0].when.from > 300 ? monthDate : shortDate;
  const labels = points.map(({ when }) => (isKnown(when.ms) ? dateOf(when.from) : "undated"));
  const callbacks = {
    title: ([{ dataIndex }]) => whenText(points[dataIndex]),
    label: ({ raw }) => figure(raw, measure.digits, measure.unit),
  };
  const tooltip = { filter: ({ dataset }) => dataset.label === "Session", displayColors: false, callbacks };
  const suggestedMax = Math.min(first + measure.axis / 2, measure.max ?? Infinity);
  const suggestedMin = Math.max(suggestedMax - measure.axis, measure.min ?? -Infinity);
  const scales = { x: { offset: points.length < MIN_NOISE_SESSIONS }, y: { suggestedMin, suggestedMax } };
  return chart("line", label, { labels, datasets }, { scales, plugins: { tooltip } });
}

/** Bars of what was done, under a line of what was prescribed. Longer periods go by the week or the month. */
export function doseChart(label, days) {
  const weekOf = ({ day }) => Math.floor((days.at(-1).day - day) / WEEK_DAYS);
  const [unit, keyOf, dateOf] =
    days.length > 400
      ? ["month", ({ day }) => isoDate(day).slice(0, 7), monthDate]
      : days.length > 62
        ? ["week", weekOf, shortDate]
        : ["day", ({ day }) => day, shortDate];
  const groups = [...groupBy(days, keyOf).values()].map((group) => [group[0].day, group.filter(isSettled)]);
  const totals = (key) => groups.map(([, known]) => (known.length ? sum(known, (day) => day[key]) : null));
  const line = {
    type: "line",
    stack: "prescribed",
    stepped: "middle",
    pointRadius: 0,
    borderWidth: 1.5,
    borderColor: colour("--ink"),
  };
  const datasets = [
    { label: "Prescribed", data: totals("prescribed"), pointStyle: "line", ...line },
    {
      label: `Done each ${unit}`,
      data: totals("done"),
      pointStyle: "rect",
      backgroundColor: colour("--accent"),
    },
    {
      label: "Beyond the plan",
      data: totals("extra"),
      pointStyle: "rect",
      backgroundColor: colour("--extra"),
    },
  ];
  const labels = groups.map(([day, known]) => dateOf(day) + (known.length ? "" : " (not known)"));
  const legend = { display: true, align: "end", labels: { usePointStyle: true, boxHeight: 8 } };
  const scales = { x: { stacked: true }, y: { stacked: true } };
  return chart("bar", label, { labels, datasets }, { scales, plugins: { legend } });
}
