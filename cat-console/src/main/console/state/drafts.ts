import { Signal } from "./Signal";

interface Question {
  /** For something other than a draft. */
  words?: { title: string; detail: string; discard: string };
  discard(): void;
  keep(): void;
}

/** Set while the user is being asked whether to give up a draft. */
export const discardQuestion = new Signal<Question | undefined>(undefined);

/** Set while a form is open in a dialog. The page behind it stands still, as a refresh could remove its row. */
export const editingInDialog = new Signal(false);

/** A form marks itself with `data-unsaved` while it holds edits. */
export function hasDraft(within: ParentNode | null = document): boolean {
  return !!within?.querySelector("form[data-unsaved]");
}

/** Goes ahead at once if there is no draft to lose. */
export function askBeforeDiscarding(within: ParentNode | null, discard: () => void, keep = () => {}): void {
  if (hasDraft(within)) {
    discardQuestion.set({ discard, keep });
  } else {
    discard();
  }
}

/** Asks whether or not there is a draft. */
export function askBeforeRemoving(words: NonNullable<Question["words"]>, discard: () => void): void {
  discardQuestion.set({ words, discard, keep() {} });
}

addEventListener("beforeunload", (event) => hasDraft() && event.preventDefault());
