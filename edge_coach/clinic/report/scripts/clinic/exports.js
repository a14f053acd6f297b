// Reads an export as text. It is never parsed as a page, so nothing in it can run.

import { isKnown } from "../base/arithmetic.js";
import { UserError } from "../base/errors.js";
import { PRODUCT } from "../product.js";
import { upgrade } from "../records/upgrade.js";
import { checkOf, FILE_VERSION, HEX_ID, SERIAL_BYTES, unseal } from "./keys.js";

const HEAD_BYTES = [256e3, PRODUCT.maxBytes.head]; // it is nearly always within the first
const DAMAGED = "This export is damaged or has been changed. Export again from the device.";

export class WrongPassphrase extends UserError {}

function blockIn(text, id) {
  const opening = `<script type="text/plain" id="${id}">`;
  const start = text.indexOf(opening);
  const end = text.indexOf("<", start + 1);
  return start < 0 || end < 0 ? undefined : text.slice(start + opening.length, end);
}

/** Gives a function from a block's id to its text. The head alone takes only the start of the file. */
export function blocksOfFile(file) {
  const unreadable = () => {
    throw new UserError("This file can no longer be read. Plug the stick in, and open it again.");
  };
  return async (id) => {
    if (file.size > PRODUCT.maxBytes.export) throw new UserError("This file is too large to be an export.");
    for (const bytes of id === "sealed-head" ? HEAD_BYTES : [file.size]) {
      const block = blockIn(await file.slice(0, bytes).text().catch(unreadable), id);
      if (isKnown(block)) return block;
    }
    if (file.name.startsWith("edge-coach-")) throw new UserError(DAMAGED);
  };
}

function parseHead(text) {
  let head;
  try {
    head = JSON.parse(text);
  } catch {
    throw new UserError(DAMAGED);
  }
  if (head?.version > FILE_VERSION)
    throw new UserError("A newer Edge Coach wrote this. Update the clinic's page.");
  if (![head?.salt, head?.enrolment].every((id) => HEX_ID.test(id))) throw new UserError(DAMAGED);
  return head;
}

/** Checks the passphrase, and opens nothing yet. Null if the file is no export. */
export async function unlockExport(readBlock, ring) {
  const text = await readBlock("sealed-head");
  if (!isKnown(text)) return null;
  const head = parseHead(text);
  const keys = await ring.keysOf(head);
  if ((await checkOf(keys)) !== head.check) {
    throw new WrongPassphrase(
      "That passphrase does not open this export. Check each word against the sheet.",
    );
  }
  const open = (part, sealed) =>
    unseal(keys.export, `export/${head.id}/${part}`, sealed).catch(() => {
      throw new UserError(DAMAGED);
    });
  const openOwn = async (part, sealed) => {
    const contents = await open(part, sealed);
    const serial = head.enrolment.slice(0, 2 * SERIAL_BYTES);
    if ((await ring.enrolmentOf(contents.patient, head.salt, serial)) !== head.enrolment)
      throw new UserError(DAMAGED);
    return upgrade(contents);
  };
  return {
    device: { salt: head.salt, enrolment: head.enrolment, keys },
    digest: () => openOwn("digest", head.digest),
    results: async () => openOwn("results", await readBlock("sealed-results")),
    traces: async () => open("traces", await readBlock("sealed-traces")),
  };
}
