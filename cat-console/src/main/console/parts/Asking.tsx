import type { ComponentChildren } from "preact";
import { FormDialog } from "../forms/FormDialog";
import { Form } from "./Form";

/** A button whose action is first confirmed, or filled in, in a dialog. */
export function Asking(props: {
  label: string;
  question: string;
  submit?: string;
  primary?: boolean;
  locate?(path: string): string;
  onAnswer(field: (name: string) => string): Promise<unknown>;
  children?: ComponentChildren;
}) {
  return (
    <FormDialog label={props.label} title={props.question} primary={props.primary}>
      {(close, cancelButton) => (
        <Form
          layout="stacked"
          submit={props.submit ?? props.label}
          unsaved="typed"
          locate={props.locate}
          onSubmit={(field) => props.onAnswer(field).then(close)}
          besideSubmit={cancelButton}
        >
          {props.children}
        </Form>
      )}
    </FormDialog>
  );
}
