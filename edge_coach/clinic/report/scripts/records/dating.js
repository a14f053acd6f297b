// When each row happened. A clock that was not set may be wrong by years, so its dates are never used.

/**
 * Gives a function from a row to `{ms, from, to}`: its time, and the first and last day it can lie on.
 * An untrusted row is dated by a trusted one of the same boot. Failing that `ms` is null, and the row lies
 * somewhere between its trusted neighbours in the sequence.
 */
function dater(rows, lastDay) {
  const trusted = rows.filter((row) => row.clock_trusted).sort((a, b) => a.sequence - b.sequence);
  const byBoot = new Map(trusted.map((row) => [row.boot_id, row]));
  const dayAt = (index) => trusted[index] && dayOf(wallMs(trusted[index].time));
  return (row) => {
    const witness = row.clock_trusted ? row : byBoot.get(row.boot_id);
    if (witness) {
      const ms = wallMs(witness.time) + 1000 * (row.uptime_s - witness.uptime_s);
      return { ms, from: dayOf(ms), to: dayOf(ms) };
    }
    const next = countBefore(trusted, row.sequence);
    const ends = [dayAt(next - 1) ?? -Infinity, dayAt(next) ?? lastDay];
    return { ms: null, from: Math.min(...ends), to: Math.max(...ends) };
  };
}

function countBefore(sorted, sequence) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle].sequence < sequence) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The days that end on `lastDay`. With no trusted date at all, a period is everything. */
function lastDays(count, lastDay) {
  return isKnown(lastDay) ? { from: lastDay - count + 1, to: lastDay } : { from: -Infinity, to: Infinity };
}

/** The rows that may lie in a period. */
function within(period, rows) {
  return rows.filter(({ when }) => when.to >= period.from && when.from <= period.to);
}

function priorTo(period, rows) {
  return rows.filter(({ when }) => when.to < period.from);
}
