export interface TurnedAway {
  address: string | null;
  protocol: string;
  domain: string | null;
  reason: string;
  attempts: number;
  lastAttempt: number;
}

export interface Intake {
  needsToken: boolean;
  needsTls: boolean;
  /** Null while CAT's protocol is open to everybody. */
  catNetworks: string[] | null;
  httpPort: number;
  turnedAway: TurnedAway[];
}
