import { Watched } from "./Watched";

/** The time of the oldest report. Before it there were no zero calls; there was nobody counting. */
export const recordsBegin = new Watched(0);
