// Reads an export as text. Those of the first release are pages, and nothing in them is parsed or run.

import { isKnown } from "../base/arithmetic.js";
import { UserError } from "../base/errors.js";
import { PRODUCT } from "../product.js";
import { upgrade } from "../records/upgrade.js";
import { checkOf, decrypt, HEX_ID, sealedLength, SERIAL_BYTES, unseal } from "./keys.js";

const HEAD_BYTES = [256e3, PRODUCT.maxBytes.head]; // it is nearly always within the first
const SECTIONS = ["head", "results", "traces"]; // of a version-1 export
const NEWLINE = 10;
const SEARCH_BYTES = 1e6;
const HEAD_START = '{"format":"edge-coach-export"';
const EXPORT_NAME = /\.(export|html?)\b/i;
const OWN_NAME = /^edge-coach-|\.export$/i;
const SKIPPED_NAME = /^(\.|\$recycle\.bin$|recycler$)/i; // what is hidden or was deleted
const DAMAGED = "This export is damaged or has been changed. Export again from the device.";

export class WrongPassphrase extends UserError {}

class DamagedExport extends UserError {
  constructor() {
    super(DAMAGED);
  }
}

/** Whether a chosen file is named like an export, and is not in a bin. */
export function mayBeExport({ name, webkitRelativePath: path }) {
  const names = path ? path.split("/").slice(1) : [name];
  return EXPORT_NAME.test(name) && !names.some((each) => SKIPPED_NAME.test(each));
}

/** A section's text, unless its end is missing: a line of the file, or a block of a page. */
function sectionIn(text, name) {
  if (text.startsWith(HEAD_START)) return text.split("\n").slice(0, -1)[SECTIONS.indexOf(name)];
  const opening = `<script type="text/plain" id="sealed-${name}">`;
  const start = text.indexOf(opening);
  const end = text.indexOf("<", start + 1);
  return start < 0 || end < 0 ? undefined : text.slice(start + opening.length, end);
}

function unreadable() {
  throw new UserError("This file can no longer be read. Plug the stick in, and open it again.");
}

function textOf(blob) {
  return blob.text().catch(unreadable);
}

/** Where the line after the one that begins at `start` does. */
async function nextLine(file, start) {
  for (let at = start; at < Math.min(file.size, start + PRODUCT.maxBytes.line); at += SEARCH_BYTES) {
    const bytes = await file
      .slice(at, at + SEARCH_BYTES)
      .arrayBuffer()
      .catch(unreadable);
    const end = new Uint8Array(bytes).indexOf(NEWLINE);
    if (end >= 0) return at + end + 1;
  }
  return start;
}

async function readHead(file) {
  for (const bytes of HEAD_BYTES) {
    const text = sectionIn(await textOf(file.slice(0, bytes)), "head");
    if (isKnown(text)) return parseHead(text);
  }
  if (OWN_NAME.test(file.name)) throw new DamagedExport();
}

function parseHead(text) {
  let head;
  try {
    head = JSON.parse(text);
  } catch {
    throw new DamagedExport();
  }
  if (head?.version > PRODUCT.exportVersion)
    throw new UserError("A newer Edge Coach wrote this. Update the clinic's page.");
  if (![head?.salt, head?.enrolment].every((id) => HEX_ID.test(id))) throw new DamagedExport();
  return head;
}

/**
 * Checks the passphrase, and opens only the digest yet. Null if the file is no export.
 * Its `open()` gives the `results`, or null if they are damaged, and whether it `isWhole` as far as is known.
 * `findDamage()` then reads the rest, and says whether that has shown any more.
 */
export async function unlockExport(file, ring) {
  const head = await readHead(file);
  if (!head) return null;
  if (file.size > PRODUCT.maxBytes[head.version > 1 ? "export" : "line"])
    throw new UserError("This file is too large to be an export.");
  const keys = await ring.keysOf(head);
  if ((await checkOf(keys)) !== head.check) throw new WrongPassphrase();
  const open = (part, sealed, how = unseal) =>
    how(keys.export, `export/${head.id}/${part}`, sealed).catch(() => {
      throw new DamagedExport();
    });
  const openOwn = async (part, sealed) => {
    const contents = await open(part, sealed);
    const serial = head.enrolment.slice(0, 2 * SERIAL_BYTES);
    if ((await ring.enrolmentOf(contents.patient, head.salt, serial)) !== head.enrolment)
      throw new DamagedExport();
    return upgrade(contents);
  };
  return {
    name: file.webkitRelativePath || file.name,
    device: { salt: head.salt, enrolment: head.enrolment, keys },
    digest: await openOwn("digest", head.digest),
    ...(head.version > 1 ? inParts(file, open, openOwn) : { open: () => openVersion1(file, open, openOwn) }),
  };
}

/** An export whose parts are read only when they are wanted, since a year of them takes seconds from a stick. */
function inParts(file, open, openOwn) {
  const damaged = new Set(); // the numbers of the parts that are left out
  const kept = new Map(); // the lines that have been read, so that the stick may come out
  let lines = [];
  let check;
  let knownDamaged = 0; // when it was last opened
  const openLine = async (number, how) => {
    const text = await textOf(kept.get(number) ?? lines[number]);
    if (!kept.has(number)) kept.set(number, new Blob([text]));
    return open(`part/${number}`, text, how);
  };
  const checkEach = async () => {
    for (const number of lines.keys()) {
      await openLine(number, decrypt).catch((error) => {
        if (!(error instanceof DamagedExport)) throw error;
        damaged.add(number);
      });
    }
  };
  return {
    async open() {
      const start = await nextLine(file, 0);
      let end = await nextLine(file, start);
      const sealed = await textOf(file.slice(start, end));
      const results = await openOwn("results", sealed.trim()).catch(() => null);
      if (!results) return { results, isWhole: false };
      const breakLength = sealed.length - sealed.trimEnd().length;
      lines = results.parts.map(({ bytes }) =>
        file.slice(end, (end += sealedLength(bytes) + breakLength) - breakLength),
      );
      const parts = results.parts
        .map((part, number) => ({ ...part, read: () => openLine(number) }))
        .filter((_, number) => !damaged.has(number));
      knownDamaged = damaged.size;
      return { results: { ...results, parts }, isWhole: !damaged.size };
    },
    async findDamage() {
      await (check ??= checkEach());
      return damaged.size > knownDamaged;
    },
  };
}

async function openVersion1(file, open, openOwn) {
  const text = await textOf(file);
  const hasTraces = await open("traces", sectionIn(text, "traces"), decrypt).then(Boolean, () => false);
  const results = await openOwn("results", sectionIn(text, "results")).catch(() => null);
  if (hasTraces) results?.parts.push(version1Traces(file, open));
  return { results, isWhole: hasTraces && isKnown(results) };
}

function version1Traces(file, open) {
  let rows;
  const read = async () =>
    (rows ??= (await open("traces", sectionIn(await textOf(file), "traces"))).tables.traces);
  return { table: "traces", read };
}
