package io.catamount.consumer.analyzer;

import io.catamount.common.bytes.ByteSource;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a report is keyed by and what it holds. From this the engine stores, merges, caps and queries it. Immutable. */
public final class ReportShape<C extends Cell<C>> {
    public static final String ALL_HOSTS = "(all)";

    private final List<Dimension> dimensions;
    private final Supplier<C> newCell;
    private final Function<ByteSource, C> readCell;
    private List<List<Dimension>> minuteViews;
    private List<Dimension> rows = List.of();
    private List<Dimension> optional = List.of();
    private boolean acrossDomains;
    private boolean hostsInCopies = true;
    private @Nullable Function<List<String>, List<String>> sharing;

    private ReportShape(List<Dimension> dimensions, Supplier<C> newCell, Function<ByteSource, C> readCell) {
        this.dimensions = dimensions;
        this.newCell = newCell;
        this.readCell = readCell;
        this.minuteViews = List.of(dimensions);
    }

    /**
     * A report that keeps everything by the minute.
     *
     * @param subject its dimensions besides domain, host and time, the broadest first
     * @param readCell reads what {@link Cell#writeTo} wrote
     */
    public static <C extends Cell<C>> ReportShape<C> of(
            List<Dimension> subject, Supplier<C> newCell, Function<ByteSource, C> readCell) {
        List<Dimension> all =
                Stream.concat(subject.stream(), Stream.of(Dimension.HOST)).toList();
        if (all.stream().map(Dimension::name).distinct().count() < all.size()) {
            throw new IllegalArgumentException("two of the dimensions " + all + " have the same name");
        }
        return new ReportShape<>(all, newCell, readCell);
    }

    /** Keyed by a span's type and name. By the minute it keeps name, and type by host, but not name by host. */
    public static <C extends Cell<C>> ReportShape<C> byTypeAndName(Supplier<C> newCell, Function<ByteSource, C> read) {
        List<Dimension> label = List.of(Dimension.TYPE, Dimension.NAME);
        return of(label, newCell, read).keepingByMinute(List.of(List.of(Dimension.TYPE, Dimension.HOST), label));
    }

    /** Keeps only these sets of dimensions by the minute. A query that needs more is widened to whole hours. */
    public ReportShape<C> keepingByMinute(List<List<Dimension>> views) {
        ReportShape<C> changed = copy();
        changed.minuteViews = views.stream().map(this::inOrder).toList();
        return changed;
    }

    /** Gives a row for each combination of these, unless a query says otherwise. By default queries drill down. */
    public ReportShape<C> withRowsFor(List<Dimension> key) {
        ReportShape<C> changed = copy();
        changed.rows = inOrder(key);
        return changed;
    }

    /**
     * Marks the last dimensions of the subject as optional. Queries do not drill down into them by default. They may be
     * added to a report that is stored already, whose older calls then have the empty value.
     */
    public ReportShape<C> withOptional(List<Dimension> last) {
        int host = dimensions.size() - 1;
        if (last.size() >= host || !dimensions.subList(host - last.size(), host).equals(last)) {
            throw new IllegalArgumentException(last + " does not end the subject of " + dimensions);
        }
        ReportShape<C> changed = copy();
        changed.optional = List.copyOf(last);
        return changed;
    }

    /** Also keeps the sum over all domains. Put {@link ReportWriter#OWN_DOMAIN} in the subject to tell them apart. */
    public ReportShape<C> acrossDomains() {
        ReportShape<C> changed = copy();
        changed.acrossDomains = true;
        return changed;
    }

    /** Also files each cell under the domains that this finds in its subject, such as the other end of a call. */
    public ReportShape<C> sharedWith(Function<List<String>, List<String>> otherDomains) {
        ReportShape<C> changed = copy();
        changed.sharing = otherDomains;
        return changed;
    }

    /** What is filed across domains or under another domain has the host {@link #ALL_HOSTS}, which takes far less room. */
    public ReportShape<C> withoutHostsInCopies() {
        ReportShape<C> changed = copy();
        changed.hostsInCopies = false;
        return changed;
    }

    public boolean hasHostsInCopies() {
        return hostsInCopies;
    }

    /** The subject, then the host. */
    public List<Dimension> dimensions() {
        return dimensions;
    }

    public List<Dimension> optionalDimensions() {
        return optional;
    }

    public List<List<Dimension>> minuteViews() {
        return minuteViews;
    }

    /** Empty if queries drill down, one dimension at a time. */
    public List<Dimension> rows() {
        return rows;
    }

    public boolean isAcrossDomains() {
        return acrossDomains;
    }

    public boolean isShared() {
        return sharing != null;
    }

    public List<String> otherDomains(List<String> subject) {
        return sharing == null ? List.of() : sharing.apply(subject);
    }

    public C newCell() {
        return newCell.get();
    }

    public C readCell(ByteSource source) {
        return readCell.apply(source);
    }

    private List<Dimension> inOrder(List<Dimension> some) {
        if (some.isEmpty() || !dimensions.containsAll(some)) {
            throw new IllegalArgumentException(some + " is no part of " + dimensions);
        }
        return dimensions.stream().filter(some::contains).toList();
    }

    private ReportShape<C> copy() {
        ReportShape<C> copy = new ReportShape<>(dimensions, newCell, readCell);
        copy.minuteViews = minuteViews;
        copy.rows = rows;
        copy.optional = optional;
        copy.hostsInCopies = hostsInCopies;
        copy.acrossDomains = acrossDomains;
        copy.sharing = sharing;
        return copy;
    }
}
