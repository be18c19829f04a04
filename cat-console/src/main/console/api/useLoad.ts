import { useEffect, useRef, useState } from "preact/hooks";
import { tick } from "../state/clock";
import { editingInDialog, hasDraft } from "../state/drafts";
import { type Params, queryString } from "../state/place";
import { chosenPreset, chosenRange, HOUR, type Range, zone } from "../state/range";
import { sessionEnded } from "../state/session";
import { withCoverage } from "./coverage";
import { get } from "./http";
import type { Covered, Report } from "./reports";

/** With neither data nor an error, it is still loading. */
export interface Load<T> {
  data?: T;
  error?: Error;
  reload(): void;
}

/**
 * Loads whenever the question or its version changes. A new version keeps the last answer on screen until the next has
 * come. A new question never does, so numbers cannot stand under the wrong heading.
 *
 * @param question undefined to load nothing
 */
export function useLoad<T>(
  question: string | undefined,
  version: string | number,
  load: (signal: AbortSignal) => Promise<T>,
): Load<T> {
  const [answer, setAnswer] = useState<{ question: string; data?: T; error?: Error }>();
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
    [question, attempt],
  );

  useEffect(() => {
    // A slow answer is waited for, or refreshes would pile up on a server that is already struggling.
    if (question === undefined || running.current) {
      return;
    }
    const controller = new AbortController();
    const settle = (outcome: { data?: T; error?: Error }) => {
      if (!controller.signal.aborted) {
        running.current = undefined;
        // A draft is drawn from the last answer, so it would go if an error took that away.
        setAnswer((last) => ({
          question,
          data: last?.question === question && hasDraft() ? last.data : undefined,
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
  }, [question, attempt, wanted.current, tick.value.requests]);

  const current = answer?.question === question ? answer : undefined;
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

/** Names the time picker's choice, which stays the same while "the last hour" moves on. */
export function rangeQuestion(): string {
  const range = chosenRange();
  return chosenPreset() ?? `${range.from}-${range.to}`;
}

function stillGrows(range: Range): boolean {
  return range.to > tick.value.now - HOUR;
}

/** Asks over the time picker's range, unless there are no parameters yet. */
export function useOverRange<T extends Covered>(path: string, params: Params | undefined): Load<T> {
  const range = chosenRange();
  return useLoad(
    params && path + queryString(params) + rangeQuestion(),
    stillGrows(range) ? tick.value.now : 0,
    async (signal) => withCoverage(await get<T>(path, { ...params, ...range, zone }, signal)),
  );
}

export function useReport<F>(name: string, params: Params | undefined): Load<Report<F>> {
  return useOverRange(`reports/${encodeURIComponent(name)}`, params);
}
