import { useEffect, useRef, useState } from "preact/hooks";
import { tick } from "../state/clock";
import { editingInDialog, hasDraft } from "../state/drafts";
import { type Params, queryString } from "../state/route";
import { sessionEnded } from "../state/session";
import { get } from "./http";

/** With neither data nor an error, it is still loading. */
export interface Load<T> {
  data?: T;
  error?: Error;
  reload(): void;
}

/**
 * Loads whenever the key or the version changes. A new version keeps the last answer on screen until the next
 * arrives. A new key clears it, so that numbers never appear under the wrong heading.
 *
 * @param key undefined to load nothing
 */
export function useLoad<T>(
  key: string | undefined,
  version: string | number,
  load: (signal: AbortSignal) => Promise<T>,
): Load<T> {
  const [answer, setAnswer] = useState<{ key: string; data?: T; error?: Error }>();
  const [attempt, setAttempt] = useState(0);
  const running = useRef<AbortController | undefined>(undefined);
  const wanted = useRef(version);
  if (!editingInDialog.value) {
    wanted.current = version;
  }

  useEffect(
    () => () => {
      running.current?.abort();
      running.current = undefined;
    },
    [key, attempt],
  );

  useEffect(() => {
    // A slow answer is waited for, or refreshes would pile up on a server that is already struggling.
    if (key === undefined || running.current) {
      return;
    }
    const controller = new AbortController();
    const settle = (outcome: { data?: T; error?: Error }) => {
      if (!controller.signal.aborted) {
        running.current = undefined;
        // A draft is drawn from the last answer, so it would go if an error took that away.
        setAnswer((last) => ({
          key,
          data: last?.key === key && hasDraft() ? last.data : undefined,
          ...outcome,
        }));
      }
    };
    running.current = controller;
    load(controller.signal).then(
      (data) => settle({ data }),
      // A page whose session has ended is covered, and is refreshed after the sign-in.
      (error: Error) => settle(sessionEnded.value ? {} : { error }),
    );
  }, [key, attempt, wanted.current, tick.value.requests]);

  const current = answer?.key === key ? answer : undefined;
  return { data: current?.data, error: current?.error, reload: () => setAttempt((count) => count + 1) };
}

/** For what changes as time passes. */
export function useCurrent<T>(path: string, params: Params = {}): Load<T> {
  return useLoad(path + queryString(params), tick.value.now, (signal) => get(path, params, signal));
}

/** For what changes only when somebody changes it. */
export function useOnce<T>(path: string): Load<T> {
  return useLoad(path, 0, (signal) => get(path, {}, signal));
}
