import type { ComponentChildren } from "preact";
import { Form } from "./Form";
import { FormDialog } from "./FormDialog";

/** A button that opens a dialog to confirm its action, or to fill in the action's fields. */
export function ActionDialog(props: {
  label: string;
  title: string;
  submit?: string;
  primary?: boolean;
  locate?(path: string): string;
  onSubmit(field: (name: string) => string): Promise<unknown>;
  children?: ComponentChildren;
}) {
  return (
    <FormDialog label={props.label} title={props.title} primary={props.primary}>
      {(close, cancelButton) => (
        <Form
          layout="stacked"
          submit={props.submit ?? props.label}
          unsaved="typed"
          locate={props.locate}
          onSubmit={(field) => props.onSubmit(field).then(close)}
          besideSubmit={cancelButton}
        >
          {props.children}
        </Form>
      )}
    </FormDialog>
  );
}
