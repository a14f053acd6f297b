// The user's place, kept in the browser's history so that Back and a reload return to it.
// The browser writes it to disk, so it holds no patient's code and no result.

const PLACE_AT_LOAD = globalThis.history?.state;

/** The name of the `screen`, and whatever that has remembered. */
export function place() {
  return history.state ?? {};
}

export function remember(details) {
  history.replaceState({ ...place(), ...details }, "");
}

/** The place in a screen at which the page was reloaded, if it was. */
export function placeBeforeReload(screen) {
  return PLACE_AT_LOAD?.screen === screen ? PLACE_AT_LOAD : undefined;
}
