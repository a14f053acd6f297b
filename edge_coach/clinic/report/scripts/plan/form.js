// The plan form, for a new patient and for one under way.

import { isKnown } from "../base/arithmetic.js";
import { WEEKDAYS } from "../base/calendar.js";
import { el, fill } from "../base/dom.js";
import { actions, button, card, checkbox, folded, moveFocusTo, note } from "../base/widgets.js";
import { exerciseTitle, nameIn, sentenceCase, THRESHOLDS } from "../base/wording.js";
import { PLAN_SCHEMA, PLANNED_CHECK_UPS, PRODUCT } from "../product.js";
import { daysText } from "../records/changes.js";
import { newPrescription, PRESCRIPTION_SCHEMA, ruleAt, setting } from "./controls.js";
import { thresholdFields } from "./thresholds.js";

const SCHEDULE_NAMES = { fading: "Fade with success", always: "Every fault", never: "Never" };

/** The plan's fields, which edit `draft` in place. A threshold's effect is shown on `sessions`. */
export function planFields(draft, inForce = draft, sessions = []) {
  const field = (path, options) => setting(PLAN_SCHEMA, draft, path, options);
  const fields = (...children) => el("div", { class: "fields" }, children);
  const preview = thresholdFields(draft, inForce, sessions, field);
  const exercises = exerciseList(draft);
  const parts = [
    card("Exercises", exercises, fields(field("side"), daysField(draft))),
    card("Thresholds for compensation", preview.node),
    card(
      "Spoken prompts",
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
    PLANNED_CHECK_UPS.map((name) => checkUpFields(name, field)),
    card(
      "Help and access",
      fields(
        field("phones.emergency", { blank: "", hint: "Given after stroke warning signs" }),
        field("phones.therapist", { blank: "", hint: "Given after strong pain" }),
        field("visual_side", { hint: "The screen shifts to this side" }),
        field("pace", { hint: "Of speech and prompts" }),
        field("volume_percent"),
        field("language", {
          titleOf: (code) => new Intl.DisplayNames("en", { type: "language" }).of(code.replaceAll("_", "-")),
        }),
        field("shoulder_width_cm", { hint: "Between the joints; scales centimetres" }),
      ),
    ),
  ];
  return el("div", { class: "stack", oninput: preview.refresh }, parts);
}

function checkUpFields(name, field) {
  const { properties, description } = ruleAt(PLAN_SCHEMA, name);
  const boxes = Object.keys(properties).map((key) => field(`${name}.${key}`));
  return card(
    `${sentenceCase(name)} check-up`,
    description && note(description),
    el("div", { class: "fields" }, boxes),
  );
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
    const names = Object.keys(PRODUCT.exercises);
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
  const own = Object.keys(THRESHOLDS).map((key) => field(`thresholds.${key}`, { blank: "As the plan" }));
  const dose = [
    field("name", { titleOf: exerciseTitle }),
    ["sets", "repetitions", "rest_s"].map((path) => field(path)),
    field("target_percent", { blank: "Comfortable" }),
    field("view", { blank: "Usual" }),
  ];
  const hasOwn = Object.values(draft.thresholds).some(isKnown);
  return [
    el("div", { class: "prescription" }, dose),
    folded("Thresholds for this exercise only", hasOwn, el("div", { class: "fields" }, own)),
  ];
}
