// All that the first page and the notes say of one period.

const { week: WEEK_DAYS, recent: RECENT_DAYS } = PRODUCT.days;
const ROUTINE_HEALTH = ["started", "stopped", "log"];

function findingsOf(record, period) {
  const { visits, sessions, health } = record.tables;
  const [shownVisits, shown] = [within(period, visits), within(period, sessions)];
  const trusted = withoutStrays(shown);
  const previous = lastDays(period.to - period.from + 1, period.from - 1);
  return {
    visits: shownVisits,
    lastVisitBefore: priorTo(period, visits).at(-1),
    salvaged: doneIn(within(period, record.salvagedSessions)),
    straddling: shownVisits.filter(({ when }) => when.from < period.from || when.to > period.to).length,
    leftOut: shown.length - trusted.length,
    concerns: concernsOf(shownVisits),
    earlierAlerts: earlierAlertsOf(record, period),
    answers: answerCounts(shownVisits),
    dose: doseOf(record, period),
    compensation: compensationOf(trusted),
    compensationBefore: compensationOf(withoutStrays(within(previous, priorTo(period, sessions)))),
    compensationByExercise: [...groupBy(trusted, ({ exercise }) => exercise)].map(([name, group]) => ({
      name,
      ...compensationOf(group),
    })),
    trends: trendsOf(record, period),
    unjudged: unjudgedOf(shown),
    faults: groupBy(within(period, health).filter(isFault), ({ kind }) => kind),
    changes: within(period, changesOf(record)),
    pendingChanges: pendingChanges(record),
    checkUps: checkUpsOf(record, period),
  };
}

/** A last visit is told however long ago it was: it may be why the patient never came back. */
function earlierAlertsOf({ tables: { visits } }, period) {
  const earlier = priorTo(period, visits);
  const recent = within(lastDays(RECENT_DAYS, period.to), earlier);
  const told = recent.length || within(period, visits).length ? recent : earlier.slice(-1);
  return concernsOf(told).filter(({ tone }) => tone === "alert");
}

function isFault({ kind, cleared }) {
  return !cleared && !ROUTINE_HEALTH.includes(kind);
}

const CHECK_UPS = [];

/**
 * Adds a section from a file in `checkups/`: `{title, table, summary(rows), render(rows)}`.
 * Both functions get the table's rows up to the end of the period, oldest first, and at least one.
 */
function addCheckUp(checkUp) {
  CHECK_UPS.push(checkUp);
}

function checkUpsOf({ tables }, period) {
  const rowsOf = (name) => (tables[name] ?? []).filter(({ when }) => when.from <= period.to);
  return CHECK_UPS.map((each) => ({ ...each, rows: rowsOf(each.table) })).filter(({ rows }) => rows.length);
}
