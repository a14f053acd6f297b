// Brings an opened export, or its digest, up to what this page reads.
//
// A table that is newer than the export is empty, a column unknown, and a plan's setting at its default.
// Any other change of format needs a step here, as versions 1 and 2 have.

import { isGroup } from "../base/arithmetic.js";
import { unknownFormat } from "../base/errors.js";
import { PRODUCT } from "../product.js";
import { COUNTED_TABLES } from "./details.js";
import { addDerivedFields } from "./version-1.js";
import { splitDetails } from "./version-2.js";

export function upgrade(results) {
  const contentVersion = results.content_version ?? 1;
  if (results.schema > PRODUCT.schema || contentVersion > PRODUCT.contentVersion) {
    throw unknownFormat("This export");
  }
  const named = (names) => Object.fromEntries(names.map((name) => [name, results.tables[name] ?? []]));
  const tables = named(PRODUCT.tables);
  tables.plans = tables.plans.map((row) => ({
    ...row,
    content: completePlan(row.content),
    stored: row.content,
  }));
  const upgraded = { parts: [], ...results, plan: completePlan(results.plan), tables };
  if (contentVersion > 2) return upgraded;
  const whole = { ...tables, ...named(COUNTED_TABLES) };
  if (contentVersion === 1) addDerivedFields({ ...results, tables: whole });
  return { ...upgraded, ...splitDetails(whole) };
}

export function completePlan(plan) {
  const exercises = plan.exercises.map((each) => withDefaults(each, PRODUCT.defaultPrescription));
  return withDefaults({ ...plan, exercises }, PRODUCT.defaultPlan);
}

function withDefaults(settings, defaults) {
  if (settings === undefined) return structuredClone(defaults);
  if (!isGroup(settings) || !isGroup(defaults)) return settings;
  const completed = Object.keys(defaults).map((key) => [key, withDefaults(settings[key], defaults[key])]);
  return { ...settings, ...Object.fromEntries(completed) };
}
