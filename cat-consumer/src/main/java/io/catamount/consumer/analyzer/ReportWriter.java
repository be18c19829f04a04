package io.catamount.consumer.analyzer;

import java.util.List;

/** Gives an analyzer the cell to count something in. Use a cell at once and do not keep it. */
public interface ReportWriter<C> {
    /** For a report by type and name: the cell of this span, in its own minute. It allocates nothing for a known key. */
    C cellOf(TreeView tree, int span);

    /** The cell of the tree's domain and host at this time, with one value for each dimension of the subject. */
    C cell(TreeView tree, long millis, List<String> subject);

    C cell(String domain, String host, long millis, List<String> subject);
}
