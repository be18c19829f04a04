import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../parts/Dialog";
import { Field, Form } from "../parts/Form";
import { ROLES } from "../state/session";
import { t, wordFor } from "../text/translate";
import { ROLE_NAMES } from "../text/words";

/** A button whose action is first confirmed, or filled in, in a dialog. */
export function Asking(props: {
  label: string;
  question: string;
  primary?: boolean;
  onAnswer(field: (name: string) => string): Promise<void>;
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
            submit={props.label}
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

export function roleOptions(): [string, string][] {
  return ROLES.map((role) => [role, wordFor(ROLE_NAMES, role)]);
}

export function NewPassword({ label }: { label: string }) {
  return (
    <Field
      label={label}
      hint={t("At least 10 characters.")}
      name="password"
      type="password"
      autocomplete="new-password"
      required
      minLength={10}
    />
  );
}
