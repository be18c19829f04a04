import { useMemo, useState } from "preact/hooks";
import type { Profile } from "../api/generated";
import { formatShare } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { boxesUnder, type FlameNode, flameTreeOf, type State, shortName, timeMatching } from "./flameTree";

export const STATES: Record<State, Phrase> = {
  running: "Running",
  waiting: "Waiting",
  blocked: "Blocked on a lock",
};

const ROW_PX = 22;

/** A smaller change than this share of a frame's time is drawn as none. */
const LEAST_CHANGE = 0.2;

/** With an earlier profile, frames are coloured by how they changed. The scale makes its times comparable. */
export function FlameGraph(props: { of: Profile; earlier?: Profile | undefined; earlierScale?: number }) {
  const { of, earlier, earlierScale } = props;
  const [fold, setFold] = useState(true);
  const [search, setSearch] = useState("");
  const [path, setPath] = useState<string[]>([]);
  const root = useMemo(() => flameTreeOf(of, fold, earlier, earlierScale), [of, fold, earlier, earlierScale]);
  const boxes = boxesUnder(path.reduce((node, name) => node.children.get(name) ?? node, root));
  const wanted = search.trim().toLowerCase();
  const matches = ({ name }: FlameNode) => wanted !== "" && name.toLowerCase().includes(wanted);
  const legend: [string, Phrase][] = earlier
    ? [
        ["grew", "More time in a call"],
        ["shrank", "Less time in a call"],
      ]
    : Object.entries(STATES);
  return (
    <div class="flame">
      <div class="flame-tools">
        <input
          type="search"
          aria-label={t("Search frames")}
          placeholder={t("Search frames")}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <span role="status">
          {wanted && t("{share} of the time", { share: formatShare(timeMatching(root, matches) / root.ms) })}
        </span>
        <label>
          <input
            type="checkbox"
            checked={fold}
            onChange={() => {
              setFold(!fold);
              setPath([]);
            }}
          />
          {t("Fold frameworks")}
        </label>
        {legend.map(([tone, label]) => (
          <span class="flame-key">
            <i class={tone} />
            {t(label)}
          </span>
        ))}
      </div>
      <div
        class="flame-frames"
        role="group"
        aria-label={t("Flame graph")}
        style={{ height: (boxes.reduce((most, box) => Math.max(most, box.depth), 0) + 1) * ROW_PX }}
      >
        {boxes.map(({ node, depth, left, width }) => {
          const name = node.name || t(node === root ? "All samples" : "Frameworks");
          return (
            <button
              type="button"
              class={matches(node) ? "found" : earlier ? changeOf(node) : node.framework ? "" : stateOf(node)}
              tabIndex={width < 0.05 ? -1 : undefined}
              title={`${name} · ${formatShare(node.ms / root.ms)} · ${t(STATES[stateOf(node)])}`}
              style={{ top: depth * ROW_PX, left: `${100 * left}%`, width: `${100 * width}%`, height: ROW_PX }}
              onClick={() => setPath(pathTo(node))}
            >
              {shortName(name)}
            </button>
          );
        })}
      </div>
    </div>
  );
}

function pathTo(node: FlameNode): string[] {
  return node.parent ? [...pathTo(node.parent), node.name] : [];
}

function stateOf({ byState: { running, waiting, blocked } }: FlameNode): State {
  return running >= Math.max(waiting, blocked) ? "running" : waiting >= blocked ? "waiting" : "blocked";
}

function changeOf({ ms, earlierMs }: FlameNode): string {
  const change = (ms - earlierMs) / Math.max(ms, earlierMs);
  return change > LEAST_CHANGE ? "grew" : change < -LEAST_CHANGE ? "shrank" : "";
}
