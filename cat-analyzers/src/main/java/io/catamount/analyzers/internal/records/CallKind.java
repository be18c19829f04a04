package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.internal.records.Recorder;
import io.catamount.consumer.report.ReportLimits;

/**
 * What the records of one kind have in common, which is all that their reports are keyed by but for the instance.
 *
 * @param request whether it is the outermost transaction of a request that is no probe
 * @param deferred whether a {@link Sort#JOINED} record will repeat it, with the name of its other end
 * @param batchedRequest whether it is a CAT client's batch of requests, which cannot name their callers
 * @param peer like the address and the operation, {@link CallMap#UNKNOWN} if it is not known
 * @param http see {@link HttpCodes#pack}
 */
public record CallKind(
        Sort sort,
        String type,
        String name,
        SpanRole role,
        boolean request,
        boolean deferred,
        boolean batchedRequest,
        String peer,
        String address,
        String operation,
        int http) {
    /** What a record stands for. */
    public enum Sort {
        TRANSACTION,
        EVENT,
        /** A transaction that a block of joins repeats for the reports on peers. */
        JOINED,
        /** The calls that a request made. */
        COSTS
    }

    /** Whether the reports on peers count it. */
    public boolean isForPeers() {
        return (sort == Sort.TRANSACTION || sort == Sort.JOINED) && !deferred;
    }

    public boolean hasPeer() {
        return !peer.equals(CallMap.UNKNOWN);
    }

    public boolean hasAddress() {
        return !address.equals(CallMap.UNKNOWN);
    }

    /** The service at the other end, as a subject has it. */
    public String peerService() {
        return !hasPeer() || peer.equals(ReportLimits.OVERFLOW) || peer.equals(Recorder.FOLDED)
                ? peer
                : ReportWriter.PEER + peer;
    }

    /** What it is counted as when there is no room for it. */
    CallKind folded(boolean typeToo) {
        return new CallKind(
                sort,
                typeToo ? Recorder.FOLDED : type,
                Recorder.FOLDED,
                role,
                request,
                deferred,
                batchedRequest,
                fold(peer),
                fold(address),
                fold(operation),
                typeToo ? 0 : http);
    }

    private static String fold(String text) {
        return text.equals(CallMap.UNKNOWN) ? text : Recorder.FOLDED;
    }
}
