import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../text/translate";
import { Dialog } from "./Dialog";
import { Form } from "./Form";

/** A button whose action is first confirmed, or filled in, in a dialog. */
export function Asking(props: {
  label: string;
  question: string;
  submit?: string;
  primary?: boolean;
  onAnswer(field: (name: string) => string): Promise<unknown>;
  children?: ComponentChildren;
}) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button type="button" class={props.primary ? "button primary" : "button"} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {open && (
        <Dialog kind="asking" label={props.question} onClose={close}>
          <h2>{props.question}</h2>
          <Form
            layout="stacked"
            submit={props.submit ?? props.label}
            onSubmit={(field) => props.onAnswer(field).then(close)}
            besideSubmit={
              <button type="button" class="button" onClick={close}>
                {t("Cancel")}
              </button>
            }
          >
            {props.children}
          </Form>
        </Dialog>
      )}
    </>
  );
}
