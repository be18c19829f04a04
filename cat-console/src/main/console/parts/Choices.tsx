import { linkHere, type Params } from "../state/place";

export interface Choice {
  label: string;
  params: Params;
  chosen: boolean;
}

/** A switch between views. Each is a link, since the choice lives in the URL. */
export function Choices({ label, choices }: { label: string; choices: Choice[] }) {
  return (
    <div class="choices" role="group" aria-label={label}>
      {choices.map((one) => (
        <a href={linkHere(one.params)} aria-current={one.chosen}>
          {one.label}
        </a>
      ))}
    </div>
  );
}

export function Check(props: { label: string; checked: boolean; disabled?: boolean; onChange(on: boolean): void }) {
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
