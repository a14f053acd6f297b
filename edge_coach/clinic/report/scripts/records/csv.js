// Tables for a spreadsheet. An empty cell is what is not known.

const BYTE_ORDER_MARK = "\uFEFF"; // without it Excel does not read UTF-8

function csvText(rows) {
  const flat = rows.map((row) => flatten(row));
  const columns = new Set();
  for (const row of flat) Object.keys(row).forEach((column) => columns.add(column));
  const names = [...columns];
  const lines = [names, ...flat.map((row) => names.map((name) => row[name]))];
  return BYTE_ORDER_MARK + lines.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}

/** A leading apostrophe keeps a spreadsheet from running text as a formula. */
function csvCell(value) {
  if (!isKnown(value)) return "";
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  const text = Array.isArray(value) ? JSON.stringify(value) : value;
  return `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

/** Each table's `rows` in a period, and `lineOf`, which adds what a spreadsheet would have to look up. */
function csvTables({ tables, salvagedSessions, patient }, period) {
  const [sessions, strays] = [within(period, tables.sessions), leftOutIds()];
  const sessionOf = new Map(sessions.map((session) => [session.id, session]));
  const plain = (row) => ({ patient, ...withoutLinks(row) });
  const inSession = (row) => {
    const { id, exercise, side, view } = sessionOf.get(row.session_id ?? row.id);
    return { patient, exercise, side, view, left_out: strays.has(id), ...withoutLinks(row) };
  };
  const others = Object.keys(tables).filter((name) => name !== "sessions" && !CHILD_TABLES.includes(name));
  return [
    { name: "repetitions", rows: repetitionsOf(sessions), lineOf: (row) => withVerdicts(inSession(row)) },
    {
      name: "salvaged_repetitions",
      rows: repetitionsOf(within(period, salvagedSessions)),
      lineOf: (row) => withVerdicts(plain(row)),
    },
    { name: "sessions", rows: sessions, lineOf: inSession },
    { name: "answers", rows: within(period, tables.visits).flatMap(({ answers }) => answers), lineOf: plain },
    { name: "corrections", rows: sessions.flatMap(({ corrections }) => corrections), lineOf: inSession },
    ...others.map((name) => ({ name, rows: within(period, tables[name]), lineOf: plain })),
  ].filter(({ rows }) => rows.length);
}

/** A row as it was stored, before `linkRecord`. */
function withoutLinks({ when, repetitions, corrections, sessions, answers, checkUps, plan, ...stored }) {
  return stored;
}

function withVerdicts(repetition) {
  const { compensations, ...measures } = repetition;
  const verdicts = PRODUCT.patterns.map((pattern) => [pattern, shows(repetition, pattern)]);
  return { ...measures, ...Object.fromEntries(verdicts) };
}
