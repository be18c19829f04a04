package com.dianping.cat.message.internal;

import com.dianping.cat.message.Message;
import com.dianping.cat.message.Transaction;
import com.dianping.cat.message.spi.MessageManager;
import com.dianping.cat.message.spi.MessageTree;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.compat.internal.Client;
import org.jspecify.annotations.Nullable;

/** Gives access to the calling thread's {@link Tree}. It has no state of its own, so all instances see the same trees. */
public class DefaultMessageManager implements MessageManager {
    @Override
    public void add(@Nullable Message message) {
        if (message != null) {
            Tree.current().add(message);
        }
    }

    @Override
    public void start(Transaction transaction, boolean forked) {
        if (transaction instanceof DefaultTransaction && ((DefaultTransaction) transaction).call == null) {
            if (forked) {
                Tree.current().startAside((DefaultTransaction) transaction);
            } else {
                Tree.current().start((DefaultTransaction) transaction);
            }
        }
    }

    @Override
    public void end(Transaction transaction) {
        if (transaction instanceof DefaultTransaction && !((DefaultTransaction) transaction).ended) {
            transaction.complete();
        }
    }

    @Override
    public void bind(String tag, String title) {
        Tagged tagged = Tagged.find(tag);
        if (tagged != null) {
            tagged.start();
            tagged.bind(tag, Tree.current().ownId(), title);
        }
    }

    @Override
    public String getDomain() {
        return Client.get().domain();
    }

    @Override
    public @Nullable Transaction getPeekTransaction() {
        return Tree.current().top();
    }

    @Override
    public MessageTree getThreadLocalMessageTree() {
        return Tree.current();
    }

    @Override
    public boolean hasContext() {
        return RawCalls.current(Client.get()) != null;
    }

    @Override
    public boolean isCatEnabled() {
        return !getDomain().isEmpty() && Client.isRunning();
    }

    @Override
    public boolean isMessageEnabled() {
        return isCatEnabled();
    }

    @Override
    public boolean isTraceMode() {
        return Tree.current().traceMode;
    }

    @Override
    public void setTraceMode(boolean on) {
        Tree.current().traceMode = on;
    }

    @Override
    public void reset() {
        Tree.leave();
    }

    @Override
    public void setup() {
        Tree.leave();
    }
}
