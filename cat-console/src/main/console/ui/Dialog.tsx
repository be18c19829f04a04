import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { askBeforeDiscarding } from "../state/drafts";

/** Open for as long as it is drawn. The browser keeps the focus inside, and gives it back afterwards. */
export function Dialog(props: { label: string; kind: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  const dismiss = (event: Event) => {
    event.preventDefault();
    askBeforeDiscarding(dialog.current, props.onClose);
  };
  return (
    <dialog
      ref={dialog}
      class={props.kind}
      aria-label={props.label}
      // A browser lets a page refuse "cancel" only once in a row, so Escape is taken before it becomes one.
      onKeyDown={(event) => event.key === "Escape" && !event.isComposing && dismiss(event)}
      // A file chooser's "cancel" bubbles up to here.
      onCancel={(event) => event.target === dialog.current && dismiss(event)}
      onClose={() => dialog.current?.isConnected && dialog.current.showModal()}
      onMouseDown={(event) => event.target === dialog.current && dismiss(event)}
    >
      <div>{props.children}</div>
    </dialog>
  );
}
