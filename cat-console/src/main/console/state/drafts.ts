import { Signal } from "./Signal";

interface DiscardPrompt {
  /** For something other than a draft. */
  text?: { title: string; detail: string; discard: string };
  discard(): void;
  keep(): void;
}

/** Set while the user is being asked whether to give up a draft. */
export const discardPrompt = new Signal<DiscardPrompt | undefined>(undefined);

/** Set while a form is open in a dialog. The page behind it stands still, as a refresh could remove its row. */
export const editingInDialog = new Signal(false);

/** A form marks itself with `data-unsaved` while it holds edits. */
export function hasDraft(within: ParentNode | null = document): boolean {
  return !!within?.querySelector("form[data-unsaved]");
}

/** Goes ahead at once if there is no draft to lose. */
export function askBeforeDiscarding(within: ParentNode | null, discard: () => void, keep = () => {}): void {
  if (hasDraft(within)) {
    discardPrompt.set({ discard, keep });
  } else {
    discard();
  }
}

/** Asks whether or not there is a draft. */
export function askBeforeRemoving(text: NonNullable<DiscardPrompt["text"]>, discard: () => void): void {
  discardPrompt.set({ text, discard, keep() {} });
}

addEventListener("beforeunload", (event) => hasDraft() && event.preventDefault());
