import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useId, useState } from "preact/hooks";
import { Notice } from "./Caveats";

export interface Action {
  /** Says how it went in {@link Outcome}. The task may give the words for a success. */
  run(task: () => Promise<unknown>): Promise<void>;
  busy: boolean;
  error?: string | undefined;
  success?: string | undefined;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  return {
    ...state,
    async run(task) {
      if (state.busy) {
        return;
      }
      setState({ busy: true });
      try {
        const result = await task();
        setState({ busy: false, success: typeof result === "string" ? result : undefined });
      } catch (error) {
        setState({ busy: false, error: (error as Error).message });
      }
    },
  };
}

export function Outcome({ of }: { of: Action }) {
  if (of.error) {
    return <Notice tone="bad">{of.error}</Notice>;
  }
  return of.success ? <Notice tone="good">{of.success}</Notice> : null;
}

export function Form(props: {
  layout: "stacked" | "inline";
  submit: string;
  /** The function gives a field's text by its name. */
  onSubmit(field: (name: string) => string, form: HTMLFormElement): Promise<unknown>;
  besideSubmit?: ComponentChildren;
  children: ComponentChildren;
}) {
  const action = useAction();
  return (
    <form
      class={`form ${props.layout}`}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const data = new FormData(form);
        void action.run(() => props.onSubmit((name) => String(data.get(name) ?? ""), form));
      }}
    >
      {props.children}
      <div class="actions">
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          {props.submit}
        </button>
        {props.besideSubmit}
      </div>
      <Outcome of={action} />
    </form>
  );
}

export function Field({
  label,
  hint,
  ...input
}: { label: string; hint?: string } & InputHTMLAttributes<HTMLInputElement>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} aria-describedby={hint && `${id}-hint`} spellcheck={false} {...input} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Select(props: {
  label: string;
  name?: string;
  options: (readonly [value: string, label: string])[];
  value?: string;
  /** For a choice that the form reads when it is sent. */
  initially?: string | undefined;
  onChange?(value: string): void;
  bare?: boolean;
}) {
  const id = useId();
  const [picked, setPicked] = useState(props.initially ?? props.options[0]?.[0]);
  const pick = props.onChange ?? setPicked;
  return (
    <div class="field">
      <label for={id} class={props.bare ? "unseen" : undefined}>
        {props.label}
      </label>
      <select id={id} name={props.name} value={props.value ?? picked} onChange={(e) => pick(e.currentTarget.value)}>
        {props.options.map(([value, label]) => (
          <option value={value}>{label}</option>
        ))}
      </select>
    </div>
  );
}
