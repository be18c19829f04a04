import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, isConflict } from "../api/http";
import { refresh } from "../state/clock";
import { Notice } from "../ui/Text";
import { browserError, errorMessage } from "./errorMessages";
import { controlAt, FieldError, useControl } from "./fieldErrors";
import { ignoreRepeats } from "./repeatedClicks";
import type { Unit } from "./units";

export interface Action {
  /** Says how it went in {@link Outcome}. The task may give the words for a success. One runs at a time. */
  run(task: () => Promise<unknown>): Promise<void>;
  /** Clears the outcome, including the success message of a task that is still running. */
  clear(): void;
  busy: boolean;
  error?: Error | undefined;
  success?: string | undefined;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run" | "clear">>({ busy: false });
  // A ref, because two events between renders would both see the same stale state.
  const progress = useRef({ busy: false, cleared: false }).current;
  return {
    ...state,
    async run(task) {
      ignoreRepeats();
      if (progress.busy) {
        return;
      }
      progress.busy = true;
      progress.cleared = false;
      setState({ busy: true });
      try {
        const result = await task();
        setState({ busy: false, success: typeof result === "string" && !progress.cleared ? result : undefined });
      } catch (error) {
        setState({ busy: false, error: error as Error });
        if (isConflict(error)) {
          refresh();
        }
      } finally {
        progress.busy = false;
      }
    },
    clear() {
      progress.cleared = true;
      setState((old) => (old.error || old.success ? { busy: old.busy } : old));
    },
  };
}

export function Outcome({ of }: { of: Action }) {
  if (of.error) {
    return <Notice tone="bad">{errorMessage(of.error)}</Notice>;
  }
  return of.success ? <Notice tone="good">{of.success}</Notice> : null;
}

export function Form(props: {
  layout: "stacked" | "inline";
  submit: string;
  /** The function gives a field's text by its name. */
  onSubmit(field: (name: string) => string, form: HTMLFormElement): Promise<unknown>;
  /** Whether leaving would lose edits. With "typed", that is so from the first input until it has been sent. */
  unsaved?: boolean | "typed";
  /** Turns the path that the API names into a field's name, where the body is more than this form. */
  locate?: ((path: string) => string) | undefined;
  action?: Action;
  /** Drawn instead of the buttons. */
  interruption?: ComponentChildren;
  besideSubmit?: ComponentChildren;
  children: ComponentChildren;
}) {
  const own = useAction();
  const action = props.action ?? own;
  const element = useRef<HTMLFormElement>(null);
  const invalid = useRef<HTMLInputElement | null>(null);
  const [inputs, setInputs] = useState({ typed: 0, sent: 0 });

  const { error } = action;
  const path = error instanceof ApiError ? error.problem.field : undefined;
  const control =
    error && element.current && (path ? controlAt(element.current, props.locate?.(path) ?? path) : invalid.current);
  useLayoutEffect(() => control?.focus(), [error]);
  const interrupted = useRef(false);
  useLayoutEffect(() => {
    // The focus was on one of the interruption's buttons, which are gone.
    if (interrupted.current && !props.interruption) {
      element.current?.querySelector<HTMLElement>("[type=submit]")?.focus();
    }
    interrupted.current = !!props.interruption;
  });

  const submit = async (form: HTMLFormElement) => {
    invalid.current = form.querySelector("input:invalid, select:invalid, textarea:invalid");
    if (invalid.current) {
      throw browserError(invalid.current);
    }
    const data = new FormData(form);
    const result = await props.onSubmit((name) => String(data.get(name) ?? ""), form);
    setInputs(({ typed }) => ({ typed, sent: inputs.typed }));
    return result;
  };
  const unsaved = props.unsaved === "typed" ? inputs.typed > inputs.sent : props.unsaved;
  return (
    <form
      ref={element}
      class={`form ${props.layout}`}
      noValidate
      data-unsaved={unsaved || undefined}
      onInput={({ target }) => {
        // A controlled select or check box fires "input" first, and a redraw before its "change" would reset it.
        if (!(target as Element).matches("select, [type=checkbox], [type=radio]")) {
          edited();
        }
      }}
      onChange={({ target }) => (target as Element).matches("select, [type=checkbox], [type=radio]") && edited()}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        if (!props.interruption) {
          void action.run(() => submit(form));
        }
      }}
    >
      <FieldError.Provider value={error && control ? { id: control.id, error } : undefined}>
        {props.children}
      </FieldError.Provider>
      {props.interruption || (
        <div class="actions">
          <button type="submit" class="button primary" aria-disabled={action.busy}>
            {props.submit}
          </button>
          {props.besideSubmit}
        </div>
      )}
      {!control && <Outcome of={action} />}
    </form>
  );

  function edited() {
    action.clear();
    setInputs(({ typed, sent }) => ({ typed: typed + 1, sent }));
  }
}

/** `name` is the field's path in the request's body, so that an API error can be shown beside it. */
export function Field({
  label,
  hint,
  unit,
  ...input
}: { label: string; hint?: string | undefined; unit?: Unit; name?: string } & InputHTMLAttributes<HTMLInputElement>) {
  const { id, attributes, message } = useControl(input.name, unit, !!hint);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input {...attributes} data-scale={unit?.scale} spellcheck={false} {...input} />
      {message}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Select<V extends string>(props: {
  label: string;
  name?: string;
  options: (readonly [value: V, label: string])[];
  value?: V;
  /** For a choice that the form reads when it is sent. */
  initially?: V | undefined;
  onChange?(value: V): void;
  bare?: boolean;
}) {
  const { id, attributes, message } = useControl(props.name);
  const [picked, setPicked] = useState(props.initially ?? props.options[0]?.[0]);
  const pick: (value: V) => void = props.onChange ?? setPicked;
  return (
    <div class="field">
      <label for={id} class={props.bare ? "unseen" : undefined}>
        {props.label}
      </label>
      <select
        {...attributes}
        name={props.name}
        value={props.value ?? picked}
        onChange={(e) => pick(e.currentTarget.value as V)}
      >
        {props.options.map(([value, label]) => (
          <option value={value}>{label}</option>
        ))}
      </select>
      {message}
    </div>
  );
}

export function Checkbox(props: { label: string; checked: boolean; disabled?: boolean; onChange(on: boolean): void }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function requiredText(value: string, change: (value: string) => void) {
  return {
    value,
    required: true,
    onInput: (event: { currentTarget: HTMLInputElement }) => change(event.currentTarget.value),
  };
}

/** An empty field is no value. */
export function optionalText(value: string | undefined, change: (value: string | undefined) => void) {
  return { ...requiredText(value ?? "", (typed) => change(typed || undefined)), required: false };
}
