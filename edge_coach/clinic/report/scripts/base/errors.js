// The errors that the page shows as they are.

/** Something that the user can put right. Its message says how. */
export class UserError extends Error {}

/** For what a later Edge Coach stored. `subject` begins the sentence. */
export function unknownFormat(subject) {
  return new UserError(`${subject} is in a format that this page does not know. Update the clinic's page.`);
}
