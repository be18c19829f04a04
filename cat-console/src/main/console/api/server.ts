export interface ServerState {
  version: string;
  started: number;
  problems: string[];
  pushingBack: boolean;
  store: { warnings: string[] };
  cluster: Cluster | null;
  trees: { received: number; counted: number; duplicates: number; refused: number; pending: number };
  refusedByReason: Record<string, number>;
  recentRefusals: { reason: string; domain: string; host: string; count: number; last: number; example: string }[];
  analyzers: { name: string; plugin: boolean; lagTrees: number; setAsideTrees: number; problem: string | null }[];
  plugins: { jar: string; analyzers: string[]; problem: string | null }[];
  connections: { port: number; open: number; turnedAway: number };
  disk: {
    traceBytes: number;
    reportBytes: number;
    capBytes: number;
    failedWrites: number;
    tracesExpiredBefore: number | null;
  };
  outages: { kind: string; from: number; to: number }[];
}

export interface Client {
  address: string;
  protocol: string | null;
  domain: string | null;
  connected: number;
  lastHeard: number;
}

export interface Clients {
  clients: Client[];
}

export interface Domains {
  domains: { name: string }[];
  recordsBegin: number;
}

export interface Cluster {
  node: number;
  servers: {
    node: number;
    url: string;
    state: "up" | "draining" | "unreachable";
    leader: boolean;
    partitions: number[];
    connections: number;
  }[];
}

export interface Completeness {
  complete: boolean;
  exact: boolean;
  reasons: { reason: string; message: string; range?: { from: number; to: number } }[];
}

export interface Covered {
  from: number;
  to: number;
  completeness: Completeness;
}
