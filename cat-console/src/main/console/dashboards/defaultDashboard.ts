import type { Dashboard } from "../api/generated";

/** What every service has. It is not stored, and so has no name. */
export function defaultDashboard(service: string): Dashboard {
  return {
    name: "",
    title: service,
    panels: [
      { page: "transactions", panel: "totals" },
      { page: "transactions", panel: "rate" },
      { page: "transactions", panel: "latency" },
      { page: "transactions", panel: "failures" },
      { page: "problems", panel: "count", params: { kind: "error" } },
      { page: "heartbeats", panel: "heap" },
      { page: "heartbeats", panel: "cpu" },
      { page: "transactions", panel: "table", params: { by: "type,name" } },
      { page: "problems", panel: "table" },
      { page: "cross", panel: "table", width: "half" },
      { page: "slos", panel: "table", width: "half" },
    ],
  };
}
