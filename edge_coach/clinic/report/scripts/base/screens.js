// Shows one screen at a time. The browser's Back button returns to the one before.

import { el, fill } from "./dom.js";
import { place, remember } from "./place.js";
import { actions, moveFocusTo, note } from "./widgets.js";

export const DISCLAIMER =
  "Edge Coach is not a cleared medical device and diagnoses nothing. " +
  "Its figures are estimates from one camera, to be read with clinical judgement.";

const screens = new Map(); // what draws each, by name; the first is the home screen

/**
 * Opens a screen. `draw` returns its nodes, and is called again each time it is shown.
 * `where` is its place; a screen that is named there is found again after a reload.
 */
export function goTo(draw, where = { screen: crypto.randomUUID() }) {
  if (screens.size) remember({ scrollY });
  history[screens.size ? "pushState" : "replaceState"](where, "");
  screens.set(where.screen, draw);
  showPlace();
}

/** Opens the home screen and forgets those before it, such as a new passphrase. */
export function startAt(draw, where) {
  screens.clear();
  goTo(draw, where);
}

/** Draws the current screen, scrolled to where it was left. */
export function showPlace() {
  showScreen();
  scrollTo(0, place().scrollY ?? 0);
}

/** Draws the current screen. Focus stays on the control with the same id, or else goes to the content. */
export function showScreen() {
  const [home] = screens.values();
  const draw = screens.get(place().screen) ?? home;
  const focused = document.activeElement.id;
  Object.values(Chart.instances).forEach((chart) => chart.destroy());
  fill(document.body, draw(), el("footer", {}, DISCLAIMER));
  const control = document.getElementById(focused) ?? document.querySelector("[name=passphrase]");
  if (control) control.focus({ preventScroll: true });
  else moveFocusTo(document.querySelector("main"));
}

/** The top of a screen. On paper it heads every sheet. */
export function pageHeader(title, subtitle, ...controls) {
  const names = el("div", {}, el("p", { class: "brand" }, "Edge Coach"), el("h1", {}, title), note(subtitle));
  return el("header", {}, el("div", {}, names, actions(controls)));
}

/** A screen with one thing to do. */
export function narrowScreen(title, ...children) {
  const heading = [el("p", { class: "brand" }, "Edge Coach"), el("h1", {}, title)];
  return el("main", { class: "narrow card" }, heading, children);
}
