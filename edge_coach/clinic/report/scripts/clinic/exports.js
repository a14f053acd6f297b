// Reads an export as text. Those of the first release are pages, and nothing in them is parsed or run.

import { isKnown } from "../base/arithmetic.js";
import { UserError } from "../base/errors.js";
import { PRODUCT } from "../product.js";
import { upgrade } from "../records/upgrade.js";
import { checkOf, decrypt, FILE_VERSION, HEX_ID, SERIAL_BYTES, unseal } from "./keys.js";

const HEAD_BYTES = [256e3, PRODUCT.maxBytes.head]; // it is nearly always within the first
const PARTS = ["head", "results", "traces"];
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

/** A part's text, unless its end is missing: a line of the file, or a block of a page. */
function partIn(text, part) {
  if (text.startsWith(HEAD_START)) return text.split("\n").slice(0, -1)[PARTS.indexOf(part)];
  const opening = `<script type="text/plain" id="sealed-${part}">`;
  const start = text.indexOf(opening);
  const end = text.indexOf("<", start + 1);
  return start < 0 || end < 0 ? undefined : text.slice(start + opening.length, end);
}

/** Reads a file's start, or all of it. */
function textOf(file, bytes = file.size) {
  if (file.size > PRODUCT.maxBytes.export) throw new UserError("This file is too large to be an export.");
  const unreadable = () => {
    throw new UserError("This file can no longer be read. Plug the stick in, and open it again.");
  };
  return file.slice(0, bytes).text().catch(unreadable);
}

async function readHead(file) {
  for (const bytes of HEAD_BYTES) {
    const text = partIn(await textOf(file, bytes), "head");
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
  if (head?.version > FILE_VERSION)
    throw new UserError("A newer Edge Coach wrote this. Update the clinic's page.");
  if (![head?.salt, head?.enrolment].every((id) => HEX_ID.test(id))) throw new DamagedExport();
  return head;
}

/** Checks the passphrase, and opens only the digest yet. Null if the file is no export. */
export async function unlockExport(file, ring) {
  const head = await readHead(file);
  if (!head) return null;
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
    async open() {
      const text = await textOf(file);
      const hasTraces = await open("traces", partIn(text, "traces"), decrypt).then(Boolean, () => false);
      const results = await openOwn("results", partIn(text, "results")).catch(() => null);
      return { results, isWhole: hasTraces && isKnown(results) };
    },
    traces: async () => open("traces", partIn(await textOf(file), "traces")),
  };
}
