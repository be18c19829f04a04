import { t } from "../i18n/translate";
import { discardQuestion } from "../state/drafts";
import { useSignal } from "../state/Signal";
import { Dialog } from "../ui/Dialog";
import { ignoreRepeats } from "./repeatedClicks";

export function DiscardDialog() {
  const question = useSignal(discardQuestion);
  if (!question) {
    return null;
  }
  const answer = (choice: () => void) => () => {
    ignoreRepeats();
    discardQuestion.set(undefined);
    choice();
  };
  const { title, detail, discard } = question.words ?? {
    title: t("Discard your changes?"),
    detail: t("They have not been saved."),
    discard: t("Discard my changes"),
  };
  return (
    <Dialog kind="asking" label={title} onClose={answer(question.keep)}>
      <h2>{title}</h2>
      <p>{detail}</p>
      <div class="actions">
        <button type="button" class="button primary" onClick={answer(question.keep)}>
          {t("Keep editing")}
        </button>
        <button type="button" class="button" onClick={answer(question.discard)}>
          {discard}
        </button>
      </div>
    </Dialog>
  );
}
