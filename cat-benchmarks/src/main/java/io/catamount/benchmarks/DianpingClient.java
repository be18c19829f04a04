package io.catamount.benchmarks;

import com.dianping.cat.Cat;
import com.dianping.cat.message.Transaction;

/** CAT's own client, with its defaults. It can be neither flushed nor closed. */
final class DianpingClient implements TracingClient {
    DianpingClient(int port, int httpPort) {
        Cat.initializeByDomain("bench", port, httpPort, CountingSink.HOST);
    }

    @Override
    public void recordTree() {
        Transaction root = Cat.newTransaction(ROOT_TYPE, ROOT_NAME);
        try {
            for (int i = 0; i < CHILD_NAMES.size(); i++) {
                Transaction child = Cat.newTransaction(CHILD_TYPE, CHILD_NAMES.get(i));
                child.setStatus(Transaction.SUCCESS);
                child.complete();
            }
            root.setStatus(Transaction.SUCCESS);
        } finally {
            root.complete();
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
