package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.calls.CallMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/**
 * Decides which end is to blame for calls that got worse on the way. A starved or cut-off service has its other calls get worse
 * too. So each end is scored by those that did, less those in the same direction that did not. A tie goes to the callee.
 */
final class CallBlame {
    /** With fewer calls, how they fared says nothing. */
    private static final int ENOUGH_CALLS = 2;

    /** A rise that is less than this part of the one in question has another cause. */
    private static final double ALIKE = 0.25;

    private final SampleComparison comparison;
    private final SiteSearch.SiteMeasure test;
    private final Particulars particulars;
    private final Map<Party, List<Site>> outgoing = new HashMap<>();
    private final Map<Party, List<Site>> incoming = new HashMap<>();
    private final Map<Site, Double> rises = new HashMap<>();

    CallBlame(SampleComparison comparison, SiteSearch.SiteMeasure test, Particulars particulars) {
        this.comparison = comparison;
        this.test = test;
        this.particulars = particulars;
        for (Site site : comparison.sites.keySet()) {
            if (site.peer() != null) {
                outgoing.computeIfAbsent(Party.service(site.domain()), absent -> new ArrayList<>())
                        .add(site);
                incoming.computeIfAbsent(site.peer(), absent -> new ArrayList<>())
                        .add(site);
            }
        }
    }

    void assign(Signal signal) {
        Party peer = signal.peer;
        if (peer == null || peer.name().equals(CallMap.UNKNOWN)) {
            return;
        }
        Site own = Site.of(signal.site.domain(), peer);
        double least = ALIKE * (riseAt(own) > 0 ? riseAt(own) : Math.abs(signal.after - signal.before));
        // A slow statement is its service's, unless other services find that database slow too.
        if ((peer.isService()
                        || risesOf(incoming, peer).filter(rise -> rise > least).count() > 1)
                && score(peer, incoming, outgoing, least) >= score(signal.culprit, outgoing, incoming, least)
                && !particulars.pointAtCaller(signal)) {
            signal.culprit = peer;
        }
    }

    private long score(Party end, Map<Party, List<Site>> sameWay, Map<Party, List<Site>> otherWay, double least) {
        return risesOf(sameWay, end).mapToLong(rise -> rise > least ? 1 : -1).sum()
                + risesOf(otherWay, end).filter(rise -> rise > least).count()
                + (end.isService() && riseAt(Site.of(end.name(), null)) > least ? 1 : 0);
    }

    private DoubleStream risesOf(Map<Party, List<Site>> calls, Party end) {
        return calls.getOrDefault(end, List.of()).stream()
                .mapToDouble(this::riseAt)
                .filter(rise -> !Double.isNaN(rise));
    }

    private double riseAt(Site site) {
        SpanPair spans = comparison.sites.get(site);
        return spans == null || Math.min(spans.earlier().length, spans.later().length) < ENOUGH_CALLS
                ? Double.NaN
                : rises.computeIfAbsent(site, absent -> test.rise(spans));
    }
}
