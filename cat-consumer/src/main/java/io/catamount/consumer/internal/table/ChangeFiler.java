package io.catamount.consumer.internal.table;

import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.internal.records.Recorder;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fills in a cell's subject, and shows it once for each domain of a scope that it is filed under. For one thread. */
public final class ChangeFiler<C extends Cell<C>> {
    final ReportShape<C> shape;
    final ChangeScope scope;
    private final BinaryOperator<String> peerOf;
    private final Consumer<CellChange<C>> action;
    private @Nullable String lastDomain;
    private String environmentDomain = "";

    /** {@code peerOf} is given a domain and the name of its {@link ReportWriter#PEER}, and returns the peer's domain. */
    public ChangeFiler(
            ReportShape<C> shape, ChangeScope scope, BinaryOperator<String> peerOf, Consumer<CellChange<C>> action) {
        this.shape = shape;
        this.scope = scope;
        this.peerOf = peerOf;
        this.action = action;
    }

    /** Those of these domains whose trees may add to the scope. */
    public Collection<String> sourcesAmong(Set<String> domains) {
        String wanted = scope.domain();
        if (wanted != null && ReportQuery.isAll(wanted)) {
            return domains.stream()
                    .filter(domain -> allOf(domain).equals(wanted))
                    .toList();
        }
        return wanted == null || shape.isShared() ? domains : List.of(wanted);
    }

    /** The peer that a domain's calls must name to add to the scope, or null if they need not. */
    public @Nullable String requiredPeerOf(String domain) {
        return takesAllOf(domain) ? null : scope.domain();
    }

    private boolean takesAllOf(String domain) {
        return scope.takes(domain) || (shape.isAcrossDomains() && scope.takes(allOf(domain)));
    }

    private String allOf(String domain) {
        if (!domain.equals(lastDomain)) {
            lastDomain = domain;
            environmentDomain =
                    ServiceKey.allOf(ServiceKey.parse(domain).environment()).toString();
        }
        return environmentDomain;
    }

    CellChange<C> changeOf(
            String domain, String host, List<String> subject, long minuteMillis, C cell, boolean replayed) {
        String[] filled = null;
        boolean folded = false;
        for (int place = 0; place < subject.size(); place++) {
            String value = subject.get(place);
            if (!value.isEmpty() && value.charAt(0) == 0) {
                filled = filled == null ? subject.toArray(new String[0]) : filled;
                folded |= value.equals(Recorder.FOLDED);
                filled[place] = switch (value) {
                    case ReportWriter.OWN_DOMAIN -> domain;
                    case ReportWriter.OWN_HOST -> host;
                    case Recorder.FOLDED -> ReportLimits.OVERFLOW;
                    default ->
                        value.startsWith(ReportWriter.PEER)
                                ? peerOf.apply(domain, value.substring(ReportWriter.PEER.length()))
                                : value;
                };
            }
        }
        List<String> values = filled == null ? subject : Arrays.asList(filled);
        return new CellChange<>(domain, host, values, minuteMillis, cell, folded, true, replayed);
    }

    boolean wants(CellChange<C> change) {
        return takesAllOf(change.domain())
                || shape.otherDomains(change.subject()).contains(scope.domain());
    }

    void file(CellChange<C> change) {
        String domain = change.domain();
        if (scope.takes(domain)) {
            action.accept(change);
        }
        if (shape.isAcrossDomains() && scope.takes(allOf(domain))) {
            action.accept(copyOf(change, allOf(domain)));
        }
        for (String other : shape.otherDomains(change.subject())) {
            if (!other.equals(domain) && scope.takes(other) && !ReportQuery.isAll(other)) {
                action.accept(copyOf(change, other));
            }
        }
    }

    private CellChange<C> copyOf(CellChange<C> change, String otherDomain) {
        return change.under(otherDomain, shape.hasHostsInCopies() ? change.host() : ReportShape.ALL_HOSTS);
    }
}
