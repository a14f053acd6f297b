// Plans that are being edited. Each lasts as long as the page, so that looking elsewhere loses nothing.

import { planChanges } from "../records/changes.js";

const drafts = new Map();

/**
 * A screen's draft: the `plan` as it is being edited, and as it was last `saved`. Unsaved edits are kept,
 * and are listed against a newer plan if one has appeared, so that they undo none of it unseen.
 */
export function draftOf(screen, saved) {
  if (!hasUnsavedEdits(screen)) drafts.set(screen, { plan: structuredClone(saved), saved });
  const draft = drafts.get(screen);
  if (saved.revision > draft.saved.revision) draft.saved = saved;
  return draft;
}

export function hasUnsavedEdits(screen) {
  const draft = drafts.get(screen);
  return Boolean(draft) && planChanges(draft.saved, draft.plan).length > 0;
}

/** Has the browser ask before the page is closed or reloaded with unsaved edits. */
export function guardUnsavedEdits(event) {
  if ([...drafts.keys()].some(hasUnsavedEdits)) event.preventDefault();
}
