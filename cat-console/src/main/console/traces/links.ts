import { linkTo } from "../state/route";

export const FOCUS_PARAMS = [
  "domain",
  "host",
  "start",
  "spanNumber",
  "role",
  "type",
  "name",
  "fingerprint",
  "peer",
  "address",
  "operation",
  "blame",
] as const;

/** Tells the server which span of a trace a link is about. */
export type Focus = Partial<Record<(typeof FOCUS_PARAMS)[number], string | number | undefined>>;

const ROLES_OF_CALLEES: Record<string, string> = { database: "sql", cache: "cache", queue: "send" };

/** The role of a call to a service, an address, a database, a cache or a queue. */
export function roleOfCallTo(kind: string | undefined): string {
  return ROLES_OF_CALLEES[kind ?? ""] ?? "call";
}

export function traceLink(id: string, focus: Focus = {}): string {
  return linkTo("trace", { ...focus, id });
}
