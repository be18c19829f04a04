package com.dianping.cat.message;

/** A transaction that is made on one thread, and is the root of a linked tree on another. */
public interface ForkedTransaction extends Transaction {
    /** Call it on the thread that does the work. */
    void fork();

    String getForkedMessageId();
}
