import { apiUrl, send } from "./http";
import type { Completeness } from "./reports";

export interface Limit {
  name: string;
  kind: string;
  type?: string | undefined;
  resource?: string | undefined;
  limit?: number | undefined;
  shadow?: boolean | undefined;
  shared?: boolean | undefined;
  caller?: string | undefined;
  callers?: string[] | undefined;
  parameter?: string | undefined;
  exceptions?: Record<string, number> | undefined;
  burst?: number | undefined;
  pace?: boolean | undefined;
  maxWaitMs?: number | undefined;
  warmUpSeconds?: number | undefined;
  windowMs?: number | undefined;
  openSeconds?: number | undefined;
  minCalls?: number | undefined;
  slowMs?: number | undefined;
}

export interface Instance {
  host: string;
  version: number | null;
  shares: Record<string, number>;
  openBreakers: string[];
  skipped: string[];
}

export interface Limits {
  version: number;
  rules: Limit[];
  instances: Instance[];
}

export interface LimitVersion {
  version: number;
  time: number;
  author: string;
  note: string;
  rules: Limit[];
}

export interface Proposal {
  perSecond: number;
  reasons: string[];
  completeness: Completeness;
}

/** A service's rules as they were loaded. A change to them is refused if somebody else has made one since. */
export interface Editing {
  service: string;
  version: number;
  rules: Limit[];
  onSaved(): void;
}

export function saveLimits({ service, version, onSaved }: Editing, rules: Limit[]): Promise<void> {
  return send("PUT", apiUrl("limits"), { domain: service, version, rules }).then(onSaved);
}
