// Bytes, and JSON packed into them.

export function utf8(text) {
  return new TextEncoder().encode(text);
}

export function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text); // many times faster, where there is one
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export function toBase64(bytes) {
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}

export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function fromHex(text) {
  return Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));
}

export function randomBytes(count) {
  return crypto.getRandomValues(new Uint8Array(count));
}

export function randomHex(byteCount) {
  return toHex(randomBytes(byteCount));
}

export function inflate(bytes, format) {
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream(format)));
}

export function unpackJson(bytes) {
  return inflate(bytes, "gzip").json();
}

export function packJson(value) {
  const text = new Response(JSON.stringify(value));
  return new Response(text.body.pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
}
