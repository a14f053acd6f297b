// Null is what is not known. It is passed on, and never taken for zero.

function isKnown(value) {
  return value !== null && value !== undefined;
}

function sum(items, valueOf = (item) => item) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

function ratio(part, total) {
  return total ? part / total : null;
}

function mean(values) {
  const known = values.filter(isKnown);
  return ratio(sum(known), known.length);
}

function median(values) {
  const sorted = values.filter(isKnown).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return sorted.length ? (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2 : null;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function newestFirst(rows) {
  return [...rows].reverse();
}

/** `{a: {b: 1}}` becomes `{"a.b": 1}`. Lists stay whole. */
function flatten(object, prefix = "", flat = {}) {
  for (const [key, value] of Object.entries(object)) {
    if (value && typeof value === "object" && !Array.isArray(value)) flatten(value, `${prefix}${key}.`, flat);
    else flat[prefix + key] = value;
  }
  return flat;
}
