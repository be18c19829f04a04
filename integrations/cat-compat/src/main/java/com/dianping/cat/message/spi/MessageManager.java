package com.dianping.cat.message.spi;

import com.dianping.cat.message.Message;
import com.dianping.cat.message.Transaction;

/** Each thread's tree. */
public interface MessageManager {
    void add(Message message);

    /** Links this thread's tree to the tagged transaction. */
    void bind(String tag, String title);

    void end(Transaction transaction);

    String getDomain();

    /** The innermost open transaction that was made through this API, or null. */
    Transaction getPeekTransaction();

    MessageTree getThreadLocalMessageTree();

    /** Whether this thread is inside a transaction. */
    boolean hasContext();

    boolean isCatEnabled();

    boolean isMessageEnabled();

    boolean isTraceMode();

    /** Has this thread leave the transactions that it has open. */
    void reset();

    /** Until the tree ends, {@code logTrace} records. */
    void setTraceMode(boolean on);

    /** As {@link #reset}. */
    void setup();

    /** A forked one does not become the thread's current transaction. */
    void start(Transaction transaction, boolean forked);
}
