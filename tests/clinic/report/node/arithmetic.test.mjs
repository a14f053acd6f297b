// Known answers for the page's small calculations. test_modules.py runs them.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  flatten,
  mean,
  median,
  ratio,
} from "../../../../edge_coach/clinic/report/scripts/base/arithmetic.js";
import {
  dayOf,
  isoDate,
  wallMs,
  weekdayOf,
  whenText,
} from "../../../../edge_coach/clinic/report/scripts/base/calendar.js";
import { durationText, figure, percent } from "../../../../edge_coach/clinic/report/scripts/base/wording.js";
import { balancePath } from "../../../../edge_coach/clinic/report/scripts/checkups/balance.js";
import { PRODUCT } from "../../../../edge_coach/clinic/report/scripts/product.js";
import { planChanges } from "../../../../edge_coach/clinic/report/scripts/records/changes.js";
import { tally, peakedAbove } from "../../../../edge_coach/clinic/report/scripts/records/compensation.js";
import { csvFile } from "../../../../edge_coach/clinic/report/scripts/records/csv.js";
import {
  lastDays,
  priorTo,
  whenOf,
  within,
} from "../../../../edge_coach/clinic/report/scripts/records/periods.js";
import { unpackTrace } from "../../../../edge_coach/clinic/report/scripts/records/traces.js";
import { compareEnds } from "../../../../edge_coach/clinic/report/scripts/records/trends.js";
import { upgrade } from "../../../../edge_coach/clinic/report/scripts/records/upgrade.js";

const day = (text) => dayOf(Date.parse(text));
const dated = (date) => ({ when: whenOf({ date }) });
const between = (first, last) => dated({ time: null, earliest_day: first, latest_day: last });
const exported = (changes) => ({
  schema: 1,
  content_version: 2,
  plan: PRODUCT.defaultPlan,
  tables: {},
  ...changes,
});

test("averages leave out what is unknown, and of nothing are unknown", () => {
  assert.deepEqual([mean([1, null, 2]), median([10, null, 9, 100, 1])], [1.5, 9.5]);
  assert.deepEqual([mean([null]), median([]), ratio(0, 0)], [null, null, null]);
});

test("groups are flattened and lists are not", () => {
  assert.deepEqual(flatten({ a: { b: { c: 1 }, d: [2] }, e: null }, "_"), { a_b_c: 1, a_d: [2], e: null });
});

test("a day is the patient's own, whatever the offset", () => {
  for (const offset of ["+14:00", "-11:00", "Z"]) {
    const found = dayOf(wallMs(`2028-02-29T23:30:00${offset}`));
    assert.deepEqual([isoDate(found), weekdayOf(found)], ["2028-02-29", "tuesday"]);
  }
});

test("an unknown date is worded by its bounds", () => {
  assert.equal(whenText(dated({ time: "2026-03-02T23:30:59+10:00" })), "Mon 2 Mar 2026, 23:30");
  assert.equal(whenText(between("2026-03-02", "2026-03-05")), "Undated, 2 Mar to 5 Mar");
  assert.equal(whenText(between("2026-03-02", null)), "Undated, from 2 Mar");
  assert.equal(whenText(between(null, null)), "Undated");
});

test("a period holds every row that may lie in it", () => {
  const week = lastDays(7, day("2026-03-08"));
  const before = dated({ time: "2026-03-01T23:59:59+01:00" });
  const inside = [
    dated({ time: "2026-03-02T00:00:00+01:00" }),
    between("2026-02-01", "2026-03-02"),
    between(null, null),
  ];
  const rows = [before, ...inside, between("2026-03-09", null)];
  assert.deepEqual(within(week, rows), inside);
  assert.deepEqual(priorTo(week, rows), [before]);
  assert.deepEqual(within(lastDays(7, null), rows), rows);
});

test("a tally counts only known verdicts", () => {
  const sessions = [
    [1, 3],
    [0, 1],
    [null, 0],
  ].map(([flagged, judged]) => ({ summary: { flagged, judged } }));
  const own = (summary) => summary;
  assert.deepEqual(tally(sessions, own), { flagged: 1, judged: 4, share: 0.25 });
  assert.equal(tally(sessions.slice(-1), own).share, null);
});

test("a threshold is tried only on judged repetitions with that peak", () => {
  const repetition = (peak, judged = true) => ({ peaks: { forward_deg: peak }, verdicts: { judged } });
  const repetitions = [repetition(4), repetition(5), repetition(null), repetition(9, false)];
  assert.deepEqual(
    peakedAbove([{ repetitions }], "forward_deg", () => 5),
    { flagged: 1, judged: 2, share: 0.5 },
  );
});

test("a trend compares the means of its first and last three sessions", () => {
  const values = [1, 2, 3, 4, 5, 6, 7, 8];
  const { first, last, verdict } = compareEnds(values, values, 0);
  assert.deepEqual([first, last, verdict], [2, 7, "higher"]);
  assert.equal(compareEnds(values, values, 5).verdict, "steady");
});

test("rounding hides neither a few nor an unknown", () => {
  assert.deepEqual([0, 0.001, 0.999, 1, null].map(percent), ["0%", "<1%", ">99%", "100%", "unknown"]);
  assert.deepEqual([figure(-0.001, 1), figure(92.5), durationText(7260)], ["0.0", "93", "2 h 1 min"]);
});

test("a CSV keeps numbers as numbers, text as text and unknowns empty, in every column of every batch", async () => {
  const batches = () => [[{ a: -1, b: '=1+"x"', c: null }], [], [{ a: false, b: ["x", "y"], d: [1, null] }]];
  const text = Buffer.from(await (await csvFile(batches, (row) => row)).arrayBuffer()).toString();
  assert.equal(text, `\uFEFF"a","b","c","d"\r\n-1,"'=1+""x""",,\r\n0,"x y",,"[1,null]"\r\n`);
});

test("packed values of an unknown format are refused", async () => {
  const packed = btoa("\x02\0\0\0\0");
  await assert.rejects(unpackTrace(packed), /format that this page does not know/);
  assert.throws(() => balancePath({ path: packed }), /format that this page does not know/);
});

test("a newer export is refused", () => {
  for (const newer of [{ schema: PRODUCT.schema + 1 }, { content_version: PRODUCT.contentVersion + 1 }]) {
    assert.throws(() => upgrade(exported(newer)), /Update the clinic's page/);
  }
});

test("what is newer than an export is empty or at its default, and is no change of plan", () => {
  const older = structuredClone(PRODUCT.defaultPlan);
  delete older.face;
  delete older.feedback.rarest;
  delete older.exercises[0].rest_s;
  const { plan, tables } = upgrade(exported({ plan: older, tables: { plans: [{ content: older }] } }));
  assert.deepEqual(plan, PRODUCT.defaultPlan);
  assert.deepEqual(planChanges(tables.plans[0].content, PRODUCT.defaultPlan), []);
  assert.deepEqual(tables.face_checks, []);
});
