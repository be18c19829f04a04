import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../i18n/translate";
import { editingInDialog } from "../state/drafts";
import { Dialog } from "../ui/Dialog";
import { IconButton, type IconName } from "../ui/Icon";
import { ignoreRepeats } from "./repeatedClicks";

/** A button that opens a form in a dialog. */
export function FormDialog(props: {
  label: string;
  title: string;
  primary?: boolean | undefined;
  /** Shown in place of the label. */
  icon?: IconName;
  onClosed?: (() => void) | undefined;
  children(close: () => void, cancelButton: ComponentChildren): ComponentChildren;
}) {
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => {
    if (!open) {
      return undefined;
    }
    editingInDialog.set(true);
    return () => editingInDialog.set(false);
  }, [open]);
  const show = () => {
    ignoreRepeats();
    setOpen(true);
  };
  const close = () => {
    ignoreRepeats();
    setOpen(false);
    props.onClosed?.();
  };
  return (
    <>
      {props.icon ? (
        <IconButton icon={props.icon} label={props.label} onClick={show} />
      ) : (
        <button type="button" class={props.primary ? "button primary" : "button"} onClick={show}>
          {props.label}
        </button>
      )}
      {open && (
        <Dialog kind="form-dialog" label={props.title} onClose={close}>
          <h2>{props.title}</h2>
          {props.children(
            close,
            <button type="button" class="button" onClick={close}>
              {t("Cancel")}
            </button>,
          )}
        </Dialog>
      )}
    </>
  );
}
