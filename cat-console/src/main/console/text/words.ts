import type { Phrase } from "./translate";

export const DIMENSIONS: Record<string, Phrase> = {
  type: "Type",
  name: "Name",
  host: "Host",
  kind: "Kind",
  fingerprint: "Fingerprint",
  caller: "Caller",
  callee: "Callee",
  method: "Method",
  callerHost: "Caller's host",
  calleeHost: "Callee's host",
  resource: "Resource",
  operation: "Operation",
  server: "Server",
  tags: "Tags",
  group: "Group",
};

export const KINDS: Record<string, Phrase> = {
  error: "Exception",
  failure: "Failure",
  "long-url": "Slow request",
  "long-sql": "Slow SQL",
  "long-call": "Slow remote call",
  "long-service": "Slow service",
  "long-cache": "Slow cache call",
  service: "Service",
  address: "Address",
  database: "Database",
  cache: "Cache",
  queue: "Queue",
  consumer: "Consumer",
  counter: "Counter",
  gauge: "Gauge",
  timer: "Timer",
  sum: "Sum",
  mixed: "Mixed",
};

export const CAVEATS: Record<string, Phrase> = {
  capped: "some names were folded into (other)",
  refused: "the server refused some trees",
  clientDrops: "a client gave up some calls",
  sampledSource: "a source sends only a sample",
  uncleanStop: "the server stopped uncleanly",
  notReceiving: "the server was not receiving",
  lagging: "the latest trees are not counted yet",
  storeDown: "the store cannot be read",
  unreachable: "part of the cluster does not answer",
  setAside: "some records could not be read",
  damagedLog: "part of the log is damaged",
  damagedReport: "some stored counts are damaged",
  expired: "part of the range is no longer kept",
  unattributed: "sampled calls do not say where they belong",
  sampled: "some figures rest on a sample",
  coarseDurations: "a client sent durations in wide buckets",
  repeatedCalls: "a cut tree may repeat a call",
  widened: "this covers whole hours",
  late: "some calls came too late to be shown",
  aggregated: "a client added up some calls",
};

export const REFUSALS: Record<string, Phrase> = {
  unknownProtocol: "Unknown protocol",
  negativeLength: "Negative length",
  oversized: "Too large",
  truncated: "Cut off",
  malformed: "Malformed",
  tooDeep: "Too deep",
  tooOld: "Dated too far back",
  tooEarly: "Dated too far ahead",
};

export const ROLE_NAMES: Record<string, Phrase> = { viewer: "Viewer", editor: "Editor", admin: "Administrator" };
