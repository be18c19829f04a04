import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Open for as long as it is drawn. The browser keeps the focus inside, and gives it back afterwards. */
export function Dialog(props: { label: string; kind: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={props.kind}
      aria-label={props.label}
      onCancel={props.onClose}
      onPointerDown={(event) => event.target === dialog.current && props.onClose()}
    >
      <div>{props.children}</div>
    </dialog>
  );
}
