// The reach test then and now, and its trend against its error.

import { dayText } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { badge, card, headline, note } from "../base/widgets.js";
import { counted, figure, percent } from "../base/wording.js";
import { reachFan } from "../checkups/reach.js";
import { trendChart } from "./charts.js";

const REACH = { title: "Reach", unit: "%", digits: 0, axis: 30, min: 0 };
const COURSES = {
  improving: { tone: "good", title: "Improving" },
  level: { tone: "good", title: "Improved, now level" },
  fallen: { tone: "caution", title: "Improved, then fell" },
  declining: { tone: "alert", title: "Declining" },
  steady: { tone: "plain", title: "No clear change" },
  unknown: { tone: "unknown", title: "One test so far" },
};

export function recoveryCard(recovery) {
  if (!recovery) return card("Recovery", note(recoveryText(recovery)));
  const { tests, first, last, error } = recovery;
  const points = tests.map(({ when, reach }) => ({ when, value: 100 * reach }));
  const trend = {
    measure: REACH,
    points,
    running: points.map(({ value }) => value),
    first: points[0].value,
    noise: 100 * error,
  };
  const story = el(
    "div",
    {},
    el(
      "div",
      { class: "badges" },
      recoveryBadge(recovery),
      headline(reachLevels(recovery), "of a healthy arm's reach"),
    ),
    el("p", {}, changeText(recovery)),
    trendChart(recoveryText(recovery), trend),
    note(
      "The grey band is the test's error around the first result. The test is always the same, so no target moves it.",
    ),
  );
  return card("Recovery", el("div", { class: "recovery" }, story, reachFan(first, last)));
}

export function recoveryBadge({ course }) {
  return badge(COURSES[course].tone, COURSES[course].title);
}

export function reachLevels({ first, last }) {
  return [...new Set([first, last])].map(({ reach }) => percent(reach)).join(" → ");
}

export function recoveryText(recovery) {
  if (!recovery) return "Not known: there is no complete reach test. It is switched on in the plan.";
  const { course, last } = recovery;
  const levels = `${reachLevels(recovery)} of a healthy arm's reach, with the ${last.side} arm`;
  return `${COURSES[course].title}: ${levels}. ${changeText(recovery)}`;
}

function changeText({ tests, first, best, last, error, verdict, course }) {
  if (!verdict) return `The first reach test: ${dayText(first)}.`;
  const points = Math.round(100 * last.reach) - Math.round(100 * first.reach); // as the two are shown
  const change = points ? `${points < 0 ? "Down" : "Up"} ${counted(Math.abs(points), "point")}` : "The same";
  const span = `over ${counted(tests.length, "test")} (${dayText(first)} to ${dayText(last)})`;
  const against = `${verdict === "steady" ? "within" : "beyond"} the test's error of ±${figure(100 * error)}`;
  const fall = course === "fallen" ? ` Its best was ${percent(best.reach)} (${dayText(best)}).` : "";
  return `${change} ${span}, ${against}.${fall}`;
}
