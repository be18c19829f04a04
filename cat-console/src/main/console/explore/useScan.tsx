import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { getWithProgress } from "../api/http";
import { type Load, useLoad } from "../api/useLoad";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { usePageView } from "../state/pageView";
import { chosenRange, MINUTE, rangeKey, stillGrows, zone } from "../state/range";
import { type Params, queryString } from "../state/route";
import { Empty, Loaded } from "../ui/Panel";

/** Within the console's own patience. */
const BUDGET_SECONDS = 20;

/** Nobody may be there to ask a dashboard for a refresh. */
const DASHBOARD_REFRESH_MS = 5 * MINUTE;

let lastTurn: Promise<unknown> = Promise.resolve();

/**
 * The server has few threads for everybody's scans, and the wait for one counts against a request's timeout. So a dashboard's
 * panels wait here. One that has left by its turn sends nothing, as its signal is aborted.
 */
function inTurn<T>(scan: () => Promise<T>): Promise<T> {
  const answer = lastTurn.then(scan);
  lastTurn = answer.catch(() => undefined);
  return answer;
}

export interface Scan<T> extends Load<T> {
  /** The share of the range that is done. */
  progress: number;
  cancelled: boolean;
  setCancelled(cancelled: boolean): void;
}

/** Scans the time picker's range. A scan is costly, so it is repeated only when the viewer asks, and now and then on a dashboard. */
export function useScan<T>(path: string, params: Params | undefined): Scan<T> {
  const key = params && path + queryString(params) + rangeKey();
  const [cancelledKey, setCancelledKey] = useState<string>();
  const [progress, setProgress] = useState(0);
  const cancelled = key !== undefined && key === cancelledKey;
  const { onDashboard } = usePageView();
  const repeats = onDashboard && stillGrows(chosenRange());
  const version = repeats ? Math.floor(tick.value.now / DASHBOARD_REFRESH_MS) : 0;
  const load = useLoad(cancelled ? undefined : key, version, (signal) => {
    setProgress(0);
    const query = { ...params, ...chosenRange(), zone, seconds: BUDGET_SECONDS };
    const scan = () => getWithProgress<T>(path, query, signal, setProgress);
    return onDashboard ? inTurn(scan) : scan();
  });
  return { ...load, progress, cancelled, setCancelled: (on) => setCancelledKey(on ? key : undefined) };
}

export function Scanned<T>({ scan, children }: { scan: Scan<T>; children(data: T): ComponentChildren }) {
  if (scan.cancelled) {
    return (
      <Empty title={t("The scan was cancelled")}>
        <button type="button" class="button" onClick={() => scan.setCancelled(false)}>
          {t("Try again")}
        </button>
      </Empty>
    );
  }
  return scan.data === undefined && !scan.error ? (
    <div class="scanning" role="status" aria-busy="true">
      <progress value={scan.progress} aria-label={t("Loading")} />
      <button type="button" class="button" onClick={() => scan.setCancelled(true)}>
        {t("Cancel")}
      </button>
    </div>
  ) : (
    <Loaded load={scan}>{children}</Loaded>
  );
}
