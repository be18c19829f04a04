package io.catamount.benchmarks;

import java.util.List;

/** A tracing library, set up to send every tree to the sink. */
interface TracingClient extends AutoCloseable {
    String ROOT_TYPE = "URL";
    String ROOT_NAME = "/pay";
    String CHILD_TYPE = "SQL";
    List<String> CHILD_NAMES = List.of("user.get", "basket.get", "stock.check", "order.insert", "basket.clear");
    int SPANS_PER_TREE = 1 + CHILD_NAMES.size();

    /** For the libraries whose default queue would overflow during one pause of their sender. */
    int QUEUED_SPANS = 65_536;

    /** Records a root, which it makes current, and five children that find their parent through the thread. */
    void recordTree();

    /** Sends what is waiting, as far as the library can be told to. */
    void flush();

    @Override
    void close();
}
