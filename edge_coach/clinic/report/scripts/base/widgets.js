// The parts that every view is made of.

import { el, fill } from "./dom.js";
import { UserError } from "./errors.js";
import { place, remember } from "./place.js";
import { whole } from "./wording.js";

const ROWS_AT_ONCE = 50;
// Each tone has a shape of its own, so that none rests on colour.
const TONE_SIGNS = { alert: "▲", caution: "◆", plain: "○", good: "✓", unknown: "?" };

export function card(title, ...children) {
  return el("section", { class: "card", "aria-label": title }, el("h2", {}, title), children);
}

/** Content behind a title. It opens by itself to show a refused entry. */
export function folded(title, isOpen, ...children) {
  const details = el("details", { open: isOpen }, el("summary", {}, title), children);
  details.addEventListener("invalid", () => (details.open = true), { capture: true });
  return details;
}

export function note(...children) {
  return el("p", { class: "note" }, children);
}

export function button(label, onclick, kind = "") {
  return el("button", { type: "button", class: kind, onclick }, label);
}

export function actions(...children) {
  return el("div", { class: "actions" }, children);
}

export function badge(tone, text) {
  const sign = el("span", { "aria-hidden": "true" }, TONE_SIGNS[tone]);
  return el("span", { class: `badge ${tone}` }, sign, text);
}

export function headline(value, caption) {
  return el("p", { class: "headline" }, el("strong", {}, value), " ", caption);
}

/** A bar as long as a share, from 0 to 1. The figure always stands beside it. */
export function meter(share, kind = "") {
  const bar = el("span");
  bar.style.width = `${100 * Math.min(share ?? 0, 1)}%`;
  return el("span", { class: `meter ${kind}`, "aria-hidden": "true" }, bar);
}

export function facts(named) {
  const pairs = Object.entries(named).map(([name, text]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, text)),
  );
  return el("dl", {}, pairs);
}

/** The heading of a column of figures. */
export function numeric(text) {
  return { text, class: "number" };
}

export function table(headings, rows) {
  const head = headings.map((each) => el("th", { scope: "col", class: each.class }, each.text ?? each));
  const line = (cells) =>
    el(
      "tr",
      {},
      cells.map((cell, at) => el("td", { class: headings[at].class }, cell)),
    );
  const grid = el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows.map(line)));
  return el("div", { class: "table" }, grid);
}

/** A table that starts short, since years of rows would take seconds to lay out. It is printed whole. */
export function longTable(headings, items, cellsOf, atFirst = ROWS_AT_ONCE) {
  const memo = `rows of ${headings.map((each) => each.text ?? each)}`;
  const shownCount = () => place()[memo] ?? atFirst;
  const showMore = () => {
    const count = shownCount();
    remember({ [memo]: count + ROWS_AT_ONCE });
    moveFocusTo(draw().querySelector("tbody").rows[count]);
  };
  const draw = (count = shownCount()) => {
    const rest = note(
      `${whole(count)} of ${whole(items.length)} shown. `,
      button("Show more", showMore, "link"),
    );
    return fill(holder, table(headings, items.slice(0, count).map(cellsOf)), count < items.length && rest);
  };
  const holder = el("div", {
    class: "long",
    onbeforeprint: () => draw(Infinity),
    onafterprint: () => draw(),
  });
  return draw();
}

/** Passes the window's `beforeprint` or `afterprint` on to the long tables. */
export function tellLongTables({ type }) {
  for (const holder of document.querySelectorAll(".long")) holder.dispatchEvent(new Event(type));
}

/** Shows what a press has drawn elsewhere on the page. */
export function reveal(node) {
  moveFocusTo(node);
  node.scrollIntoView();
}

export function moveFocusTo(node) {
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

export function labelled(text, control, hint) {
  return el("label", { class: "field" }, el("span", {}, text), control, hint && el("small", {}, hint));
}

export function checkbox(text, attributes) {
  return el("label", { class: "tick" }, el("input", { type: "checkbox", ...attributes }), text);
}

/** Where a task says that it is busy, and then how it went. */
export function statusLine() {
  const node = el("div", { role: "status" });
  const say = (tone, message) => fill(node, message && el("p", { class: `message ${tone}` }, message));
  const run = async (busyText, task) => {
    say("plain", busyText);
    try {
      say("good", await task());
    } catch (error) {
      say("alert", error instanceof UserError ? error.message : `This could not be done: ${error.message}`);
    }
  };
  return { node, run };
}

/** A form that runs a task. `submit` gets the form, may throw a `UserError`, and may return a message. */
export function taskForm(submitLabel, submit, ...children) {
  const status = statusLine();
  const submitButton = el("button", { class: "primary" }, submitLabel);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    await status.run("One moment…", () => submit(form));
    form.ariaBusy = "false";
  };
  const form = el(
    "form",
    { onsubmit, oninput: () => fill(status.node) },
    children,
    actions(submitButton),
    status.node,
  );
  return form;
}

/** A form that saves a file. Only its button does: Enter in a field would save a half-made one. */
export function fileForm(submitLabel, submit, ...children) {
  const form = taskForm(submitLabel, submit, children);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input, select")) event.preventDefault();
  });
  return form;
}
