import { Watched } from "./Watched";

const REFRESH_MS = 30_000;

export interface Tick {
  /** By the server's clock. All panels of a page ask up to the same moment. */
  now: number;
  /** How often the viewer has asked for a refresh. */
  requests: number;
}

let serverLeadMs = 0;

export const tick = new Watched<Tick>({ now: Date.now(), requests: 0 });

/** A laptop's clock can be minutes off, and would then ask for the wrong minutes. */
export function followServerClock(serverNow: number): void {
  serverLeadMs = serverNow - Date.now();
  advance();
}

export function refresh(): void {
  tick.set({ now: Date.now() + serverLeadMs, requests: tick.value.requests + 1 });
}

/** For a page that loads more often than the clock ticks, and whose range must take in the minute under way. */
export function advanceIfNewMinute(): void {
  if (Math.floor((Date.now() + serverLeadMs) / 60_000) !== Math.floor(tick.value.now / 60_000)) {
    advance();
  }
}

function advance(): void {
  if (!document.hidden) {
    tick.set({ ...tick.value, now: Date.now() + serverLeadMs });
  }
}

setInterval(advance, REFRESH_MS);
document.addEventListener("visibilitychange", advance);
