// A summary to paste into clinical notes, and the downloads.

const NOTED_ROWS = 10;

function notesTab({ record, period }) {
  const summary = el("pre", { class: "summary" }, notesText(record, period));
  const copy = async () => {
    await navigator.clipboard.writeText(summary.textContent).catch(() => {
      getSelection().selectAllChildren(summary);
      throw new Refusal("This browser will not copy by itself. The text is selected: press Ctrl+C.");
    });
    return "Copied.";
  };
  const download = ({ name, rows, lineOf }) =>
    button(`${sentenceCase(name)} (${whole(rows.length)})`, () =>
      saveFile(`${name}.csv`, csvText(rows.map(lineOf))),
    );
  const advice =
    "CSV files of this period. They are not encrypted. An empty cell is not known, and is never zero.";
  return [
    el(
      "div",
      { class: "unprinted" },
      card("Spreadsheets", actions(csvTables(record, period).map(download)), note(advice)),
    ),
    card("Summary for the notes", taskForm("Copy", copy), summary),
  ];
}

function notesText(record, period) {
  const findings = findingsOf(record, period);
  const sections = {
    "Pain and early stops": concernNotes(findings),
    Dose: [...doseNotes(findings.dose), salvagedText(findings)],
    "Compensation, as a share of judged repetitions": compensationNotes(findings),
    Trends: findings.trends.map((trend) => `${setUpTitle(trend, findings.trends)}: ${trendNotes(trend)}.`),
    "Not judged by the camera": unjudgedNotes(findings),
    "Changes of plan or set-up": changeNotes(findings),
    "Check-ups": findings.checkUps.map(({ title, summary, rows }) => `${title}: ${summary(rows)}`),
  };
  const paragraphs = Object.entries(sections)
    .map(([title, lines]) => [title, ...lines.filter(Boolean).map((line) => `- ${line}`)])
    .filter((lines) => lines.length > 1);
  const heading = [
    `${patientTitle(record)}: home arm exercise`,
    periodText(period),
    undatedText(findings) ?? [],
  ].flat();
  return [heading, ...paragraphs, [DISCLAIMER]].map((lines) => lines.join("\n")).join("\n\n");
}

function firstFew(items, lineOf) {
  const rest = items.length - NOTED_ROWS;
  return [...items.slice(0, NOTED_ROWS).map(lineOf), rest > 0 && `And ${whole(rest)} more.`];
}

function concernNotes(findings) {
  const { concerns, earlierAlerts, visits } = findings;
  return [
    ...firstFew(concerns, ({ visit }) => `${whenText(visit)}: ${visitStory(visit)}`),
    visits.length && !concerns.length && `${noConcernText(findings)}.`,
    earlierAlerts.length && `Before this period: ${earlierAlertsText(earlierAlerts)}`,
    answersText(findings),
  ];
}

function doseNotes(dose) {
  const prescribed = dose.exercises.filter((each) => each.prescribed);
  const lines = prescribed.map(
    (each) => `${exerciseTitle(each.name)}: ${whole(each.done)} of ${whole(each.prescribed)}.`,
  );
  return [doseText(dose), ...lines, doubtText(dose)];
}

function compensationNotes({ compensation: { any, patterns }, leftOut }) {
  const lines = patterns.map((each) => `${PATTERN_NAMES[each.pattern]}: ${tallyText(each)}.`);
  return [`Any: ${tallyText(any)}.`, ...(any.judged ? lines : []), leftOut && leftOutText(leftOut)];
}

function trendNotes({ measures }) {
  const told = (each) => (each.points.length ? `${levelsText(each)} (${verdictText(each)})` : UNKNOWN);
  return measures.map((each) => `${each.measure.title.toLowerCase()} ${told(each)}`).join("; ");
}

function unjudgedNotes({ unjudged, faults }) {
  return [
    unjudged.total && `${percent(unjudged.timeShare)} of the time moving. ${unjudgedText(unjudged)}`,
    faults.size && faultsText(faults),
  ];
}

function changeNotes({ changes }) {
  if (!changes.length) return ["None."];
  return firstFew(newestFirst(changes), (change) => `${dayText(change)}: ${change.texts.join("; ")}.`);
}
