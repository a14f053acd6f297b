// The plan form, for a new patient and for one under way.

import { isKnown, sum } from "../base/arithmetic.js";
import { WEEKDAYS } from "../base/calendar.js";
import { el, fill } from "../base/dom.js";
import { actions, button, card, checkbox, folded, moveFocusTo, note } from "../base/widgets.js";
import { checkUpTitle, counted, exerciseTitle, nameIn, THRESHOLDS, whole } from "../base/wording.js";
import { PLAN_SCHEMA, PLANNED_CHECK_UPS, PRODUCT } from "../product.js";
import { daysText } from "../records/changes.js";
import { prescribedIn } from "../records/dose.js";
import { isRefused, newPrescription, PRESCRIPTION_SCHEMA, recheck, ruleAt, setting } from "./controls.js";
import { thresholdFields } from "./thresholds.js";

const SCHEDULE_NAMES = { fading: "Fade with success", always: "Every fault", never: "Never" };

/** The plan's fields, which edit `draft` in place. A threshold's effect is shown on `sessions`. */
export function planFields(draft, inForce = draft, sessions = []) {
  const holder = el("div");
  const draw = () => fill(holder, allFields(draft, inForce, sessions, startFrom));
  const startFrom = (name) => {
    Object.assign(draft, structuredClone(PRODUCT.startingPlans[name].settings));
    draw().dispatchEvent(new Event("input", { bubbles: true }));
    document.getElementById(`start from ${name}`).focus();
  };
  return draw();
}

function allFields(draft, inForce, sessions, startFrom) {
  const field = (path, options) => setting(PLAN_SCHEMA, draft, path, options);
  const preview = thresholdFields(draft, inForce, sessions, field);
  const dailyDose = note(dailyDoseText(draft));
  const oninput = () => {
    preview.refresh();
    fill(dailyDose, dailyDoseText(draft));
  };
  const parts = [
    card(
      "Exercises",
      startingPlanButtons(startFrom),
      exerciseList(draft),
      dailyDose,
      fields(
        field("side"),
        field("extra_rounds", { hint: "Offered after the day's dose" }),
        daysField(draft),
      ),
    ),
    card(
      "On the patient's screen",
      el(
        "div",
        { class: "fields pairs" },
        field("goal", { blank: "Such as: lift the kettle" }),
        field("message", { blank: "" }),
        field("phones.emergency", { blank: "", hint: "Given after stroke warning signs" }),
        field("phones.therapist", { blank: "", hint: "Given after strong pain" }),
      ),
    ),
    foldedCard("Thresholds for compensation", sessions.length > 0, preview.node),
    PLANNED_CHECK_UPS.map((name) => checkUpFields(name, draft, field)),
    foldedCard(
      "Spoken prompts",
      false,
      fields(
        field("feedback.schedule", {
          titleOf: (key) => nameIn(SCHEDULE_NAMES, key),
          hint: "Faults are recorded either way",
        }),
        field("feedback.success_percent", { hint: "Repetitions with no compensation" }),
        field("feedback.days_per_step", { hint: "In a row, before prompts get rarer" }),
        field("feedback.rarest", { hint: "One in this many faults" }),
      ),
    ),
    foldedCard(
      "Sight, sound and language",
      false,
      fields(
        field("visual_side", { hint: "The screen shifts to this side" }),
        field("neglected_side", { blank: "Neither", hint: "The games put more targets there" }),
        field("pace", { hint: "Of speech and prompts" }),
        field("volume_percent"),
        field("language", {
          titleOf: (code) => new Intl.DisplayNames("en", { type: "language" }).of(code.replaceAll("_", "-")),
        }),
        field("shoulder_width_cm", { hint: "Between the joints; scales centimetres" }),
        field("visitors"),
      ),
    ),
  ];
  return el("div", { class: "stack", oninput }, parts);
}

function startingPlanButtons(startFrom) {
  const choice = ([name, { suits }]) =>
    el(
      "button",
      { type: "button", id: `start from ${name}`, onclick: () => startFrom(name) },
      el("strong", {}, `Start from ${name}`),
      el("small", {}, suits),
    );
  return el("div", { class: "starting unprinted" }, Object.entries(PRODUCT.startingPlans).map(choice));
}

function dailyDoseText({ exercises }) {
  const amounts = exercises.flatMap((each) => [
    each.sets,
    each.repetitions,
    each.max_sets,
    each.max_repetitions,
  ]);
  if (amounts.some(isRefused)) return "Correct the numbers above to see the day's dose.";
  const start = prescribedIn(exercises);
  const most = sum(
    exercises,
    (each) => (each.max_sets ?? each.sets) * (each.max_repetitions ?? each.repetitions),
  );
  const growth =
    most > start ? `, growing to ${whole(most)} by small steps after good days, and never after pain` : "";
  return `${counted(start, "movement")} a day${growth}.`;
}

function fields(...children) {
  return el("div", { class: "fields" }, children);
}

function foldedCard(title, isOpen, ...children) {
  return el(
    "section",
    { class: "card folded", "aria-label": title },
    folded(el("h2", {}, title), isOpen, children),
  );
}

/** A check-up's settings, whose title says whether it is on. */
function checkUpFields(name, draft, field) {
  const { properties, description } = ruleAt(PLAN_SCHEMA, name);
  const boxes = Object.keys(properties).map((key) => field(`${name}.${key}`));
  const section = foldedCard(checkUpTitle(name), false, description && note(description), fields(boxes));
  const state = el("small");
  section.oninput = () => fill(state, draft[name].enabled ? "On" : "Off");
  section.oninput();
  section.querySelector("summary").append(state);
  return section;
}

function daysField(draft) {
  const oninput = () => {
    draft.days = WEEKDAYS.filter((_, at) => boxes[at].control.checked);
    boxes[0].control.setCustomValidity(draft.days.length ? "" : "Choose at least one day.");
  };
  const boxes = WEEKDAYS.map((day) =>
    checkbox(daysText([day]), { checked: draft.days.includes(day), oninput }),
  );
  oninput();
  return el("fieldset", { class: "weekdays" }, el("legend", {}, "Days"), boxes);
}

function exerciseList({ exercises }) {
  const { minItems, maxItems } = PLAN_SCHEMA.properties.exercises;
  const list = el("div");
  const rows = new Map(); // kept, so that a move loses nothing half typed
  const change = (edit) => () => {
    edit();
    draw();
    list.dispatchEvent(new Event("input", { bubbles: true }));
    moveFocusTo(list);
  };
  const draw = () => {
    const items = exercises.map((each, at) => {
      if (!rows.has(each)) rows.set(each, prescriptionFields(each));
      const moveUp = change(() => exercises.splice(at - 1, 2, each, exercises[at - 1]));
      const remove = change(() => exercises.splice(at, 1));
      const buttons = [
        at > 0 && button("Move up", moveUp, "small"),
        exercises.length > minItems && button("Remove", remove, "small"),
      ];
      return el("li", {}, rows.get(each), actions(buttons));
    });
    const names = ruleAt(PRESCRIPTION_SCHEMA, "name").enum;
    const unused = () => names.find((name) => !exercises.some((each) => each.name === name)) ?? names[0];
    const add = button(
      "Add an exercise",
      change(() => exercises.push(newPrescription(unused()))),
    );
    return fill(list, el("ol", { class: "exercises" }, items), actions(exercises.length < maxItems && add));
  };
  return draw();
}

function prescriptionFields(draft) {
  const field = (path, options) => setting(PRESCRIPTION_SCHEMA, draft, path, options);
  const ceiling = (key) => {
    const check = (most) => most < draft[key] && `Enter ${draft[key]} or more, or leave it blank.`;
    return field(`max_${key}`, { blank: "No growth", check });
  };
  const ceilings = [ceiling("sets"), ceiling("repetitions")];
  const view = field("view", {
    blank: "Usual",
    check: (chosen) =>
      !PRODUCT.exercises[draft.name]?.views.includes(chosen) && "It cannot be seen from there.",
  });
  const oninput = () => [...ceilings, view].forEach(recheck);
  const rarer = fields(
    field("rest_s"),
    field("target_percent", { blank: "Follows the patient" }),
    field("max_target_percent"),
    view,
    Object.keys(THRESHOLDS).map((key) => field(`thresholds.${key}`, { blank: "As the plan" })),
  );
  const hasOwn = [draft.target_percent, draft.view, ...Object.values(draft.thresholds)].some(isKnown);
  const dose = [field("name", { titleOf: exerciseTitle }), field("sets"), field("repetitions"), ceilings];
  return [
    el("div", { class: "prescription", oninput }, dose),
    folded("Rest, target and thresholds for this exercise", hasOwn, rarer),
  ];
}
