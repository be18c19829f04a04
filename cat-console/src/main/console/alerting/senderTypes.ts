export interface Sender {
  name: string;
  revision: string;
  secretsRevision: string;
  type: string;
  settings: Record<string, string>;
  secretsSet: string[];
  waiting: number;
  delivered: number;
  failed: number;
  dropped: number;
  problem: string | null;
}

export interface SenderSetting {
  name: string;
  secret: boolean;
  /** Whether secrets must be given again when it changes. */
  address: boolean;
  required: boolean;
  hint: string;
}

export interface SenderType {
  name: string;
  settings: SenderSetting[];
}

export interface Senders {
  senders: Sender[];
  /** What the links in notifications begin with. */
  consoleUrl: string;
  types: SenderType[];
}
