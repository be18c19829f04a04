import { t } from "../i18n/translate";
import { discardPrompt } from "../state/drafts";
import { useSignal } from "../state/Signal";
import { Dialog } from "../ui/Dialog";
import { ignoreRepeats } from "./repeatedClicks";

export function DiscardDialog() {
  const prompt = useSignal(discardPrompt);
  if (!prompt) {
    return null;
  }
  const answer = (choice: () => void) => () => {
    ignoreRepeats();
    discardPrompt.set(undefined);
    choice();
  };
  const { title, detail, discard } = prompt.text ?? {
    title: t("Discard your changes?"),
    detail: t("They have not been saved."),
    discard: t("Discard my changes"),
  };
  return (
    <Dialog kind="form-dialog" label={title} onClose={answer(prompt.keep)}>
      <h2>{title}</h2>
      <p>{detail}</p>
      <div class="actions">
        <button type="button" class="button primary" onClick={answer(prompt.keep)}>
          {t("Keep editing")}
        </button>
        <button type="button" class="button" onClick={answer(prompt.discard)}>
          {discard}
        </button>
      </div>
    </Dialog>
  );
}
