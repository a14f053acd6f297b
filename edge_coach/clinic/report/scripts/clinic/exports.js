// Reads an export as text. Those of the first release are pages, and nothing in them is parsed or run.

import { isKnown } from "../base/arithmetic.js";
import { UserError } from "../base/errors.js";
import { PRODUCT } from "../product.js";
import { upgrade } from "../records/upgrade.js";
import { checkOf, decrypt, HEX_ID, SERIAL_BYTES, unseal } from "./keys.js";

const HEAD_BYTES = [256e3, PRODUCT.maxBytes.head]; // it is nearly always within the first
const SECTIONS = ["head", "results", "traces"]; // of a version-1 export
const NEWLINE = 10;
const DECODER = new TextDecoder();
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

/** Yields each line of a file as its `text`, and as a `blob` from which it can be read again. */
async function* linesOf(file) {
  const reader = file.stream().getReader();
  let [pieces, start, offset] = [[], 0, 0];
  for (let chunk; (chunk = (await reader.read().catch(unreadable)).value); offset += chunk.length) {
    let from = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      pieces.push(DECODER.decode(chunk.subarray(from, end)));
      yield { text: pieces.join(""), blob: file.slice(start, offset + end) };
      [pieces, start] = [[], offset + end + 1];
    }
    if (offset - start > PRODUCT.maxBytes.line) return;
    pieces.push(DECODER.decode(chunk.subarray(from)));
  }
  yield { text: pieces.join(""), blob: file.slice(start) };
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

/** Checks the passphrase, and opens only the digest yet. Null if the file is no export. */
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
    /** Gives the `results`, or null if they are damaged, and whether the file `isWhole`. */
    open: () => (head.version > 1 ? openParts : openVersion1)(file, open, openOwn),
  };
}

/** Checks that every part is authentic, but unpacks none until it is wanted. One that is not is left out. */
async function openParts(file, open, openOwn) {
  const lines = linesOf(file);
  const nextLine = async () => (await lines.next()).value ?? { text: "" };
  await nextLine();
  const results = await openOwn("results", (await nextLine()).text).catch(() => null);
  if (!results) return { results, isWhole: false };
  const sound = [];
  for (const [number, part] of results.parts.entries()) {
    const [{ text, blob }, name] = [await nextLine(), `part/${number}`];
    if (await open(name, text, decrypt).then(Boolean, () => false))
      sound.push(rereadable(part, blob, name, open));
  }
  return { results: { ...results, parts: sound }, isWhole: sound.length === results.parts.length };
}

function rereadable(part, blob, name, open) {
  return { ...part, read: async () => open(name, await textOf(blob)) };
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
