import { linkHere, type Params } from "../state/route";

export interface ViewChoice {
  label: string;
  params: Params;
  chosen: boolean;
}

/** A switch between views. Each is a link, since the choice lives in the URL. */
export function ViewSwitch({ label, choices }: { label: string; choices: ViewChoice[] }) {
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
