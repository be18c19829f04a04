import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n/translate";
import { Icon } from "../ui/Icon";
import { shortened } from "../ui/Text";
import { type KindOf, merge } from "./merge";
import { ignoreRepeats } from "./repeatedClicks";

/** Shows two users' changes to one document side by side, and asks which to keep. It saves nothing. */
export function Conflict<V>(props: {
  base: V;
  mine: V;
  /** Undefined if they deleted it. */
  theirs: V | undefined;
  describe(value: V): string[];
  kindOf?: KindOf | undefined;
  onKeep(value: V): void;
  onDiscard(): void;
}) {
  const { base, mine, theirs, describe } = props;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => element.current?.focus(), []);
  const merged = theirs === undefined ? undefined : merge(base, mine, theirs, props.kindOf);
  const title = t(merged ? "Somebody else saved this while you were editing" : "Somebody else removed or renamed this");
  const choice = (label: string, choose: () => void, primary = false) => (
    <button
      type="button"
      class={primary ? "button primary" : "button"}
      onClick={() => {
        ignoreRepeats();
        choose();
      }}
    >
      {label}
    </button>
  );
  return (
    <div ref={element} class="conflict warn" role="group" aria-label={title} tabIndex={-1}>
      <p class="conflict-title" role="alert">
        <Icon name="warning" />
        {title}
      </p>
      <div class="conflict-sides">
        {theirs !== undefined && <Changes title={t("Their changes")} from={describe(base)} to={describe(theirs)} />}
        <Changes title={t("Your changes, not saved")} from={describe(base)} to={describe(mine)} />
      </div>
      {merged?.clashed && (
        <p>
          {t(
            "You both changed the same field. Merging keeps your value, and keeps an item that one of you edited and the other removed.",
          )}
        </p>
      )}
      <div class="actions">
        {merged && choice(t("Merge both"), () => props.onKeep(merged.value), true)}
        {choice(t(merged ? "Keep only mine" : "Create it again"), () => props.onKeep(mine))}
        {choice(t(merged ? "Keep only theirs" : "Discard my changes"), props.onDiscard)}
      </div>
    </div>
  );
}

function Changes({ title, from, to }: { title: string; from: string[]; to: string[] }) {
  const [removed, added] = [without(from, to), without(to, from)];
  return (
    <div role="group" aria-label={title}>
      <p class="conflict-side">{title}</p>
      {removed.map((line) => (
        <del class="bad">
          <span class="unseen">{t("Before:")} </span>
          {shortened(line, 1000)}
        </del>
      ))}
      {added.map((line) => (
        <ins class="good">
          <span class="unseen">{t("After:")} </span>
          {shortened(line, 1000)}
        </ins>
      ))}
      {removed.length + added.length === 0 && <p>{t("No visible changes.")}</p>}
    </div>
  );
}

/** Multiset difference: each of `others` removes one equal line. */
function without(lines: string[], others: string[]): string[] {
  const left = Map.groupBy(others, (line) => line);
  return lines.filter((line) => left.get(line)?.pop() === undefined);
}
