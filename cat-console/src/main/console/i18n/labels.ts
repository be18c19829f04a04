import type { RefusalReason, Role } from "../api/generated";
import type { Preset } from "../state/range";
import type { Phrase } from "./translate";

export const DIMENSIONS: Record<string, Phrase> = {
  type: "Type",
  name: "Name",
  host: "Host",
  httpMethod: "HTTP method",
  httpStatus: "HTTP status",
  version: "Version",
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
  updown: "Up-down counter",
  timer: "Timer",
  sum: "Sum",
  mixed: "Mixed",
};

export const CAVEATS: Record<string, Phrase> = {
  capped: "some names were grouped under (other)",
  refused: "the server refused some message trees",
  clientDrops: "a client dropped some calls",
  estimated: "sampled calls were scaled up",
  outOfTime: "the scan ran out of time",
  parsedText: "some attributes were read out of free text",
  unlabelledPast: "some calls are from before the service named its environment or namespace",
  imported: "some hours were imported from CAT, and their percentiles are CAT's",
  notImported: "hours imported from CAT lack some of this",
  noRecords: "some of this time has no records",
  sampledSource: "a source sends only a sample",
  uncleanStop: "the server stopped uncleanly",
  notReceiving: "the server was not receiving data",
  lagging: "the latest message trees are not counted yet",
  storeDown: "the store cannot be read",
  unreachable: "part of the cluster is unreachable",
  setAside: "some records could not be read",
  damagedLog: "part of the log is damaged",
  damagedReport: "some stored counts are damaged",
  expired: "part of the range is past retention",
  unattributed: "some sampled calls cannot be attributed",
  sampled: "some values are based on a sample",
  coarseDurations: "a client sent durations in coarse buckets",
  repeatedCalls: "a truncated message tree may count a call twice",
  widened: "the range was widened to whole hours",
  late: "some calls arrived too late to be shown",
  aggregated: "a client pre-aggregated some calls",
};

export const REFUSALS: Record<RefusalReason, Phrase> = {
  unknownProtocol: "Unknown protocol",
  negativeLength: "Negative length",
  oversized: "Too large",
  truncated: "Truncated",
  malformed: "Malformed",
  tooDeep: "Too deep",
  tooOld: "Timestamp too old",
  tooEarly: "Timestamp in the future",
};

export const ROLE_NAMES: Record<Role, Phrase> = {
  ingest: "Sends data",
  viewer: "Viewer",
  editor: "Editor",
  admin: "Administrator",
};

export const PRESET_NAMES: Record<Preset, Phrase> = {
  "15m": "Last 15 minutes",
  "1h": "Last hour",
  "3h": "Last 3 hours",
  "6h": "Last 6 hours",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
};
