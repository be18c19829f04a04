import { DocumentForm, type DocumentFormProps } from "./DocumentForm";
import { FormDialog } from "./FormDialog";
import type { Stored } from "./useDraft";

/** A button that edits a document in a dialog. */
export function DocumentDialog<S extends Stored<object>>({
  label,
  title,
  primary,
  onClosed,
  ...form
}: Omit<DocumentFormProps<S>, "onDone"> & {
  label: string;
  title: string;
  primary?: boolean;
  /** For loading the page's list again. Also after Cancel, as the dialog may have met a newer version. */
  onClosed(): void;
}) {
  return (
    <FormDialog label={label} title={title} primary={primary} onClosed={onClosed}>
      {(close, cancelButton) => <DocumentForm<S> {...form} onDone={close} besideSubmit={() => cancelButton} />}
    </FormDialog>
  );
}
