import type { Bodies, Limit, Limits } from "../api/generated";
import { apiUrl, get, isConflict, send } from "../api/http";

/** A service's rules as they were loaded. A change to them is refused if somebody else has made one since. */
export interface LoadedLimits {
  service: string;
  revision: number;
  rules: Limit[];
  onSaved(): void;
}

export function loadLimits(service: string, signal?: AbortSignal): Promise<Limits> {
  return get("limits", { domain: service }, signal);
}

export function putLimits(service: string, revision: string | number, rules: Limit[]): Promise<Limits> {
  return send("PUT", apiUrl("limits", { revision }), { domain: service, rules } satisfies Bodies["saveLimits"]);
}

export function saveLimits({ service, revision, onSaved }: LoadedLimits, rules: Limit[]): Promise<void> {
  return putLimits(service, revision, rules).then(onSaved);
}

/** Adding rules overwrites nobody's work, so after a conflict it retries on the newest revision. */
export function addLimits(loaded: LoadedLimits, added: Limit[]): Promise<void> {
  return saveLimits(loaded, [...loaded.rules, ...added]).catch(async (error: unknown) => {
    if (!isConflict(error)) {
      throw error;
    }
    const { revision, rules } = await loadLimits(loaded.service);
    return saveLimits({ ...loaded, revision }, [...rules, ...added]);
  });
}

/** Makes an error's field path relative to its rule: the request has all the rules, and a form shows one. */
export function withinRule(path: string): string {
  return path.replace(/^rules\[\d+\]\./, "");
}
