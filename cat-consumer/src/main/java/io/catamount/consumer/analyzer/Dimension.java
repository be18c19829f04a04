package io.catamount.consumer.analyzer;

import io.catamount.consumer.report.ReportLimits;

/** One part of a report's key, under the name that queries use for it, and the cap that it falls under. */
public record Dimension(String name, Cap cap) {
    public static final Dimension DOMAIN = new Dimension("domain", Cap.DOMAINS);
    public static final Dimension TYPE = new Dimension("type", Cap.TYPES);
    public static final Dimension NAME = new Dimension("name", Cap.NAMES);
    public static final Dimension HOST = new Dimension("host", Cap.HOSTS);

    /** Which of the {@link ReportLimits} applies. */
    public enum Cap {
        DOMAINS,
        TYPES,
        NAMES,
        HOSTS;

        public int of(ReportLimits limits) {
            return switch (this) {
                case DOMAINS -> limits.domains();
                case TYPES -> limits.types();
                case NAMES -> limits.names();
                case HOSTS -> limits.hosts();
            };
        }
    }
}
