package io.catamount.consumer.analyzer;

import java.util.List;

/** Gives an analyzer the cell to count something in. Use a cell at once and do not keep it. */
public interface ReportWriter<C> {
    /** In a subject, stands for the domain that the cell is counted under. */
    String OWN_DOMAIN = "\0domain";

    /** In a subject, stands for the host that the cell is counted under. */
    String OWN_HOST = "\0host";

    /**
     * In a subject, goes before a name that a client gave for another service. Together they stand for that service in the
     * environment of the cell's own domain.
     */
    String PEER = "\0peer ";

    /** The cell of the tree's domain and host at this time, with one value for each dimension of the subject. */
    C cell(TreeView tree, long millis, List<String> subject);

    C cell(String domain, String host, long millis, List<String> subject);

    /** For a report by type and name: the cell of this span, in its own minute. It allocates nothing for a known key. */
    C cellOf(TreeView tree, int span);

    /**
     * The same for any subject. The code must stand for one subject throughout the tree's block, as the function is asked
     * only when a code is first met there.
     */
    C cellOf(TreeView tree, int span, long code, SubjectOfCode subject);

    /** Spells out a subject that an analyzer knows by a number. */
    @FunctionalInterface
    interface SubjectOfCode {
        List<String> apply(TreeView tree, int span, long code);
    }
}
