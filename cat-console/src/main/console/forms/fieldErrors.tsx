import { type ComponentChildren, createContext } from "preact";
import { useContext, useId } from "preact/hooks";
import { errorMessage } from "./errorMessages";
import type { Unit } from "./units";

/** A form's error, and the id of the control that it is about. */
export const FieldError = createContext<{ id: string; error: Error } | undefined>(undefined);

/** The path, in the request's body, of the object whose fields are being drawn. */
export const FieldPath = createContext("");

export function usePath(name: string | undefined): string | undefined {
  const parent = useContext(FieldPath);
  return name === undefined ? undefined : [parent, name].filter(Boolean).join(".");
}

/** The attributes that let a control be found by its path and tie it to its error, and that error to draw after it. */
export function useControl(name: string | undefined, unit?: Unit, hasHint = false) {
  const id = useId();
  const found = useContext(FieldError);
  const error = found?.id === id ? found.error : undefined;
  const describers = [error && `${id}-error`, hasHint && `${id}-hint`].filter(Boolean);
  return {
    id,
    attributes: {
      id,
      "data-path": usePath(name),
      "aria-invalid": error && true,
      "aria-describedby": describers.join(" ") || undefined,
    },
    message: error && (
      <small id={`${id}-error`} class="field-error" role="alert">
        {errorMessage(error, unit)}
      </small>
    ),
  };
}

/** Several controls that make one value of the body, such as a list of check boxes. */
export function FieldGroup(props: { label: string; name?: string; kind?: string; children: ComponentChildren }) {
  const { attributes, message } = useControl(props.name);
  return (
    <fieldset class={props.kind ?? "field-group"} tabIndex={-1} {...attributes}>
      <legend>{props.label}</legend>
      {props.children}
      {message}
    </fieldset>
  );
}

/** The control with this path, or else the nearest group around it. */
export function controlAt(form: HTMLFormElement, path: string): HTMLElement | undefined {
  const parent = path.replace(/(\.[^.[]*|\[\d+\])$/, "");
  const exact = form.querySelector<HTMLElement>(`[data-path="${CSS.escape(path)}"]`);
  return exact ?? (parent === path ? undefined : controlAt(form, parent));
}
