// The passphrase, the keys derived from it, and sealing: the page's half of docs/maintainer/formats.md.

import {
  fromBase64,
  fromHex,
  packJson,
  randomBytes,
  randomHex,
  toBase64,
  toHex,
  unpackJson,
  utf8,
} from "../base/bytes.js";
import { PRODUCT } from "../product.js";

export const FILE_VERSION = 1;
const LABEL = `edge-coach/${FILE_VERSION}`;
export const PURPOSES = ["export", "plan", "receipt", "check"];
const PBKDF2_ROUNDS = 600_000;
export const PASSPHRASE_WORDS = 6;
export const ID_BYTES = 16;
export const SERIAL_BYTES = 8;
export const HEX_ID = new RegExp(`^[0-9a-f]{${2 * ID_BYTES}}$`);
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const CHECK_DIGITS = 6;
const SHEET_ID = "0".repeat(2 * ID_BYTES);

export function newPassphrase() {
  const { words } = PRODUCT;
  const fairBelow = 2 ** 16 - (2 ** 16 % words.length); // a higher draw would favour the first words
  const chosen = [];
  while (chosen.length < PASSPHRASE_WORDS) {
    const [draw] = crypto.getRandomValues(new Uint16Array(1));
    if (draw < fairBelow) chosen.push(words[draw % words.length]);
  }
  return chosen;
}

export function wordsOf(typed) {
  return (
    typed
      .normalize("NFKC")
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

/** Derives keys and enrolments from a passphrase. The slow step runs once for each salt. */
export function keyring(words) {
  const roots = new Map();
  const derive = async (salt, id, purpose) => {
    if (!roots.has(salt)) roots.set(salt, rootKey(words, salt));
    const how = { name: "HKDF", hash: "SHA-256", salt: fromHex(id), info: utf8(`${LABEL}/${purpose}`) };
    return crypto.subtle.deriveBits(how, await roots.get(salt), 256);
  };
  return {
    async keysOf({ salt, enrolment }) {
      const keyFor = async (purpose) => [purpose, await derive(salt, enrolment, purpose)];
      return Object.fromEntries(await Promise.all(PURPOSES.map(keyFor)));
    },
    /** The number on the clinic's sheet. It follows from the words alone, so any computer can check them. */
    async checkNumber() {
      const drawn = new DataView(await derive(SHEET_ID, SHEET_ID, "sheet")).getUint32(0);
      return String(drawn % 10 ** CHECK_DIGITS).padStart(CHECK_DIGITS, "0");
    },
    /** Stands for a code in the browser's store, in whatever letter case it is typed. */
    async markOf(code) {
      return toHex(
        new Uint8Array(await derive(SHEET_ID, SHEET_ID, `code/${code.toLowerCase()}`), 0, ID_BYTES),
      );
    },
    /** An enrolment's id. Half comes from the root key and the code, so no device can pass for another. */
    async enrolmentOf(patient, salt, serial = randomHex(SERIAL_BYTES)) {
      const mark = await derive(salt, serial, `patient/${patient}`);
      return serial + toHex(new Uint8Array(mark, 0, ID_BYTES - SERIAL_BYTES));
    },
  };
}

async function rootKey(words, salt) {
  const secret = await importKey(utf8(words.join(" ")), "PBKDF2", "deriveBits");
  const how = { name: "PBKDF2", hash: "SHA-256", salt: fromHex(salt), iterations: PBKDF2_ROUNDS };
  return importKey(await crypto.subtle.deriveBits(how, secret, 256), "HKDF", "deriveBits");
}

function importKey(bytes, algorithm, use) {
  return crypto.subtle.importKey("raw", bytes, algorithm, false, [use]);
}

export async function checkOf(keys) {
  const key = await importKey(keys.check, { name: "HMAC", hash: "SHA-256" }, "sign");
  return toBase64(await crypto.subtle.sign("HMAC", key, utf8(`${LABEL}/check`)));
}

export async function seal(keyBytes, label, value) {
  const how = { name: "AES-GCM", iv: randomBytes(NONCE_BYTES), additionalData: utf8(`${LABEL}/${label}`) };
  const key = await importKey(keyBytes, "AES-GCM", "encrypt");
  const sealed = new Uint8Array(await crypto.subtle.encrypt(how, key, await packJson(value)));
  return toBase64(await new Blob([how.iv, sealed]).arrayBuffer());
}

/** The length of the text that so many packed bytes are sealed into. */
export function sealedLength(bytes) {
  return 4 * Math.ceil((NONCE_BYTES + bytes + TAG_BYTES) / 3);
}

export async function decrypt(keyBytes, label, text) {
  const bytes = fromBase64(text);
  const how = { name: "AES-GCM", iv: bytes.slice(0, NONCE_BYTES), additionalData: utf8(`${LABEL}/${label}`) };
  const key = await importKey(keyBytes, "AES-GCM", "decrypt");
  return crypto.subtle.decrypt(how, key, bytes.subarray(NONCE_BYTES));
}

export async function unseal(keyBytes, label, text) {
  return unpackJson(await decrypt(keyBytes, label, text));
}
