package io.catamount.consumer.report;

/** A reason why a report may not be exactly what happened, with a sentence for the person reading it. */
public record Caveat(Reason reason, String message) {
    /** The kinds of caveat. */
    public enum Reason {
        /** A sampling CAT client sent durations in its own wide buckets. */
        COARSE_DURATIONS("coarseDurations", false),
        /** A cut tree may repeat a nested transaction in its next part. */
        REPEATED_CALLS("repeatedCalls", false),
        /** Some figure rests on the trees that a sampling client sent whole, or on the parts of a long one. */
        SAMPLED("sampled", false),
        /** The answer covers whole hours, and so more than was asked for. */
        WIDENED("widened", false),
        /** A sampling CAT client's batches do not say which request or which other end their calls belong to. */
        UNATTRIBUTED("unattributed", true),
        /** An OpenTelemetry source sends only some of its traces, and nothing of the rest. */
        SAMPLED_SOURCE("sampledSource", true),
        CAPPED("capped", true),
        REFUSED("refused", true),
        CLIENT_DROPS("clientDrops", true),
        UNCLEAN_STOP("uncleanStop", true),
        /** The server was down, out of disk or out of connections, and CAT clients do not send again. */
        NOT_RECEIVING("notReceiving", true),
        LAGGING("lagging", true),
        STORE_DOWN("storeDown", true),
        /** Part of a cluster does not answer. */
        UNREACHABLE("unreachable", true),
        SET_ASIDE("setAside", true),
        DAMAGED_LOG("damagedLog", true),
        DAMAGED_REPORT("damagedReport", true),
        EXPIRED("expired", true),
        /** Sampled calls were scaled up by the probability that their source gave. */
        ESTIMATED("estimated", false),
        /** Some calls are from before the service named its environment or its namespace. */
        UNLABELLED_PAST("unlabelledPast", false),
        /** A scan of the traces used up its time. */
        OUT_OF_TIME("outOfTime", true),
        /** Some attributes were read out of free text, in which a value may itself hold an ampersand. */
        PARSED_TEXT("parsedText", false),
        /** Some hours were imported from CAT, and their percentiles are CAT's. */
        IMPORTED("imported", false),
        /** Some hours were imported from CAT without this report, or without the minutes or a dimension that the query needs. */
        NOT_IMPORTED("notImported", true),
        /** Some of the time around imported hours was neither imported nor counted. */
        NO_RECORDS("noRecords", true);

        private final String label;
        private final boolean callsMissing;

        Reason(String label, boolean callsMissing) {
            this.label = label;
            this.callsMissing = callsMissing;
        }

        /** The word for it in the API. */
        public String label() {
            return label;
        }

        /** Whether rows may lack calls, rather than only being imprecise. */
        public boolean callsMissing() {
            return callsMissing;
        }
    }
}
