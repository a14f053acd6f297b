// Sums, averages and groups. Null is what is not known: it is passed on, and never taken for zero.

export function isKnown(value) {
  return value !== null && value !== undefined;
}

export function sum(items, valueOf = (item) => item) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

export function ratio(part, total) {
  return total ? part / total : null;
}

export function mean(values) {
  const known = values.filter(isKnown);
  return ratio(sum(known), known.length);
}

export function median(values) {
  const sorted = values.filter(isKnown).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return sorted.length ? (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2 : null;
}

/** Adds up counts by name, such as `{a: 1}` and `{a: 2, b: 1}`, and gives them as entries. */
export function addCounts(all) {
  const counts = new Map();
  for (const [name, count] of all.flatMap(Object.entries)) counts.set(name, (counts.get(name) ?? 0) + count);
  return [...counts];
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function newestFirst(rows) {
  return [...rows].reverse();
}

export function isGroup(value) {
  return isKnown(value) && typeof value === "object" && !Array.isArray(value);
}

/** Turns `{a: {b: 1}}` into `{"a.b": 1}`. Lists stay whole. */
export function flatten(object, separator = ".", prefix = "", flat = {}) {
  for (const [key, value] of Object.entries(object)) {
    if (isGroup(value)) flatten(value, separator, prefix + key + separator, flat);
    else flat[prefix + key] = value;
  }
  return flat;
}
