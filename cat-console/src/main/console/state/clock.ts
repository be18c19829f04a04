import { useEffect, useState } from "preact/hooks";
import { Signal } from "./Signal";

const REFRESH_MS = 30_000;
const POLL_MS = 2000;

export interface Tick {
  /** By the server's clock. All panels of a page ask up to the same moment. */
  now: number;
  /** How often the viewer has asked for a refresh. */
  requests: number;
}

let serverOffsetMs = 0;

export const tick = new Signal<Tick>({ now: Date.now(), requests: 0 });

/** A laptop's clock can be minutes off, and would then ask for the wrong minutes. */
export function followServerClock(serverNow: number): void {
  serverOffsetMs = serverNow - Date.now();
  advance();
}

export function refresh(): void {
  tick.set({ now: Date.now() + serverOffsetMs, requests: tick.value.requests + 1 });
}

/** Counts polls, for a page that loads more often than the clock ticks. It keeps the current minute in the time range. */
export function usePolling(): number {
  const [polls, setPolls] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => {
      if (Math.floor((Date.now() + serverOffsetMs) / 60_000) !== Math.floor(tick.value.now / 60_000)) {
        advance();
      }
      setPolls((count) => (document.hidden ? count : count + 1));
    }, POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return polls;
}

function advance(): void {
  if (!document.hidden) {
    tick.set({ ...tick.value, now: Date.now() + serverOffsetMs });
  }
}

setInterval(advance, REFRESH_MS);
document.addEventListener("visibilitychange", advance);
