// Shows one screen at a time. The browser's Back button returns to the one before.

import { el, fill } from "./dom.js";
import { actions, moveFocusTo, note } from "./widgets.js";

export const DISCLAIMER =
  "Edge Coach is not a cleared medical device and diagnoses nothing. " +
  "Its figures are estimates from one camera, to be read with clinical judgement.";

const screens = new Map();

/** Opens a screen. `draw` returns its nodes, and is called again each time it is shown. */
export function goTo(draw) {
  const key = crypto.randomUUID();
  history[screens.size ? "pushState" : "replaceState"](key, "");
  screens.set(key, draw);
  showScreen();
  scrollTo(0, 0);
}

/** Opens a screen and forgets those before it, such as a new passphrase. */
export function startAt(draw) {
  screens.clear();
  goTo(draw);
}

/** Draws the current screen. Focus stays on the control with the same id, or else goes to the content. */
export function showScreen() {
  const draw = screens.get(history.state);
  if (!draw) return location.reload();
  const focused = document.activeElement.id;
  Object.values(Chart.instances).forEach((chart) => chart.destroy());
  fill(document.body, draw(), el("footer", {}, DISCLAIMER));
  const control = document.getElementById(focused) ?? document.querySelector("[name=passphrase]");
  if (control) control.focus();
  else moveFocusTo(document.querySelector("main"));
}

export function pageHeader(title, subtitle, ...controls) {
  const names = el("div", {}, el("p", { class: "brand" }, "Edge Coach"), el("h1", {}, title), note(subtitle));
  return el("header", {}, names, actions(controls));
}

/** A screen with one thing to do. */
export function narrowScreen(title, ...children) {
  const heading = [el("p", { class: "brand" }, "Edge Coach"), el("h1", {}, title)];
  return el("main", { class: "narrow card" }, heading, children);
}
