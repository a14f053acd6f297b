// Form controls for the plan's settings. Their limits and choices come from the plan's own JSON schema.

import { isKnown } from "../base/arithmetic.js";
import { el, fill } from "../base/dom.js";
import { checkbox, labelled } from "../base/widgets.js";
import { sentenceCase, settingName } from "../base/wording.js";
import { PLAN_SCHEMA, PRODUCT } from "../product.js";

export const PRESCRIPTION_SCHEMA = PLAN_SCHEMA.$defs.Prescription;

/** The rule for a dotted path, and whether it may be left blank. */
export function ruleAt(schema, path) {
  return path.split(".").reduce((parent, key) => {
    const property = parent.properties[key];
    const own = property.anyOf?.[0] ?? property;
    return { ...PLAN_SCHEMA.$defs[own.$ref?.split("/").pop()], ...own, isOptional: Boolean(property.anyOf) };
  }, schema);
}

/**
 * A labelled control that edits `draft` in place. `blank` says what leaving it blank means;
 * without that it must be filled in. A refused entry stays in the draft as typed, so that it is refused
 * again after a redraw. `check` may give a further problem with a value.
 */
export function setting(schema, draft, path, { blank, hint, check, titleOf = sentenceCase } = {}) {
  const keys = path.split(".");
  const [key, owner] = [keys.pop(), keys.reduce((parent, each) => parent[each], draft)];
  const rule = ruleAt(schema, path);
  if (rule.type === "boolean") {
    return checkbox(settingName(path), {
      name: path,
      checked: owner[key],
      oninput: ({ target }) => (owner[key] = target.checked),
    });
  }
  const shared = { required: !(rule.isOptional && isKnown(blank)), name: path };
  const control = rule.enum ? choiceBox(rule, shared, blank, titleOf) : textBox(rule, shared, blank);
  control.value = owner[key] ?? "";
  const complaint = el("small", { class: "problem", "aria-live": "polite" });
  const read = () => {
    const typed = control.value.trim();
    const { value = typed, problem = (isKnown(value) && check?.(value)) || null } = readSetting(rule, typed);
    control.setCustomValidity(problem ?? (shared.required && value === null ? "Fill this in." : ""));
    control.ariaInvalid = String(Boolean(problem));
    fill(complaint, problem);
    return value;
  };
  control.addEventListener("input", () => (owner[key] = read()));
  control.addEventListener("recheck", read);
  read();
  const label = labelled(settingName(path), control, hint);
  label.append(complaint);
  return label;
}

/** Checks a setting again, after one that its `check` depends on has changed. */
export function recheck({ control }) {
  control.dispatchEvent(new Event("recheck"));
}

/** Whether a draft's value for a number is an entry that the form has refused. */
export function isRefused(value) {
  return typeof value === "string";
}

function choiceBox(rule, shared, blank, titleOf) {
  const options = rule.enum.map((value) => el("option", { value }, titleOf(value)));
  return el("select", shared, rule.isOptional && el("option", { value: "" }, blank ?? "Choose…"), options);
}

/** A text box, also for numbers: in some browsers a number box reads 2,5 as 25. */
function textBox(rule, shared, blank) {
  const inputmode = { integer: "numeric", number: "decimal" }[rule.type];
  return el("input", { ...shared, inputmode, placeholder: blank, autocomplete: "off" });
}

function readSetting({ type, pattern, description, minimum, maximum }, typed) {
  if (!typed) return { value: null };
  if (pattern && !new RegExp(pattern).test(typed)) return { problem: `${description}.` };
  if (type === "string") return { value: typed };
  const digits = typed.match(/^(\d*[.,]?\d{1,2}|\d+)\s*(%|°|cm|s)?$/)?.[1];
  const value = Number(digits?.replace(",", "."));
  if (minimum <= value && value <= maximum && (type === "number" || Number.isInteger(value)))
    return { value };
  return { problem: `Enter a ${type === "integer" ? "whole " : ""}number from ${minimum} to ${maximum}.` };
}

export function newPrescription(name) {
  return { ...structuredClone(PRODUCT.defaultPrescription), name };
}
