import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../i18n/translate";
import { Notice } from "../ui/Text";
import { Conflict } from "./Conflict";
import { Form, useAction } from "./Form";
import type { KindOf } from "./merge";
import { type DocumentSource, type Stored, useDraft } from "./useDraft";

export interface DocumentFormProps<S extends Stored> extends DocumentSource<S> {
  /** One line for each setting or item, in the user's words and units. A conflict shows the lines that differ. */
  describe(value: S["value"]): string[];
  kindOf?: KindOf;
  locate?(path: string): string;
  submit?: string;
  /** Called when the form has nothing left to keep: it is saved, or was deleted by somebody else and given up. */
  onDone?(): void;
  children(value: S["value"], change: (fields: Partial<S["value"]>) => void, base: S): ComponentChildren;
}

/** The form for every document that has a revision. It guards the draft, and has the user resolve a conflict. */
export function DocumentForm<S extends Stored<object>>(
  props: DocumentFormProps<S> & {
    /** A button there can make another write, such as a reset, with the same guards as Save. */
    besideSubmit?(base: S, replace: (write: (base: S) => Promise<S>) => void): ComponentChildren;
    /** Draws what follows the draft from outside the form. It can put a refusal of its own beside a field. */
    around?(form: ComponentChildren, value: S["value"], showError: (error: Error) => void): ComponentChildren;
  },
) {
  const draft = useDraft(props);
  const action = useAction();
  const [resolved, setResolved] = useState(false);
  const { base, value, conflict } = draft;
  const theirs = conflict?.theirs;

  const finish = (isSaved: boolean) => {
    setResolved(false);
    if (isSaved) {
      props.onDone?.();
    }
    return isSaved ? t("Saved.") : undefined;
  };
  const change = (fields: Partial<S["value"]>) => {
    action.clear();
    draft.change({ ...value, ...fields });
  };
  const keep = (kept: S["value"]) => {
    draft.rebase(theirs ?? { ...base, revision: undefined }, kept);
    setResolved(true);
  };
  const discard = () => (theirs ? draft.rebase(theirs, theirs.value) : props.onDone?.());
  const form = (
    <Form
      layout="stacked"
      submit={props.submit ?? t("Save")}
      action={action}
      unsaved={draft.edited}
      locate={props.locate}
      onSubmit={() => draft.save().then(finish)}
      besideSubmit={props.besideSubmit?.(base, (write) => action.run(() => draft.replace(write).then(finish)))}
      interruption={
        conflict && (
          <Conflict
            base={base.value}
            mine={value}
            theirs={theirs?.value}
            describe={props.describe}
            kindOf={props.kindOf}
            onKeep={keep}
            onDiscard={discard}
          />
        )
      }
    >
      {props.children(value, change, base)}
      {resolved && (draft.edited || base.revision === undefined) && (
        <Notice tone="plain">{t("Not saved yet. Review it, then save.")}</Notice>
      )}
    </Form>
  );
  return <>{props.around?.(form, value, (error) => action.run(() => Promise.reject(error))) ?? form}</>;
}
