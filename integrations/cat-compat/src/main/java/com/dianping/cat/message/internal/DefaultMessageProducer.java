package com.dianping.cat.message.internal;

import com.dianping.cat.message.Event;
import com.dianping.cat.message.ForkedTransaction;
import com.dianping.cat.message.Heartbeat;
import com.dianping.cat.message.Message;
import com.dianping.cat.message.MessageProducer;
import com.dianping.cat.message.Metric;
import com.dianping.cat.message.TaggedTransaction;
import com.dianping.cat.message.Trace;
import com.dianping.cat.message.Transaction;
import com.dianping.cat.message.spi.MessageManager;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.compat.internal.Client;
import org.jspecify.annotations.Nullable;

/** Makes messages in the calling thread's tree. */
public class DefaultMessageProducer implements MessageProducer {
    private final MessageManager manager = new DefaultMessageManager();

    @Override
    public String createMessageId() {
        return RawCalls.newId(Client.get());
    }

    /** A tree is found by its id alone, so the id need not name the service's domain. */
    @Override
    public String createRpcServerId(String domain) {
        return createMessageId();
    }

    @Override
    public boolean isEnabled() {
        return manager.isMessageEnabled();
    }

    @Override
    public void logError(Throwable error) {
        logError(null, error);
    }

    @Override
    public void logError(@Nullable String message, @Nullable Throwable error) {
        if (error != null && Tree.current().isNew(error)) {
            RawCalls.error(Client.get(), error, message);
        }
    }

    @Override
    public void logEvent(String type, String name) {
        logEvent(type, name, Message.SUCCESS, "");
    }

    @Override
    public void logEvent(String type, String name, String status, String data) {
        complete(newEvent(type, name), status, data);
    }

    @Override
    public void logHeartbeat(String type, String name, String status, String data) {
        complete(newHeartbeat(type, name), status, data);
    }

    @Override
    public void logMetric(String name, String kind, String value) {
        complete(newMetric("", name), kind, value);
    }

    @Override
    public void logTrace(String type, String name) {
        logTrace(type, name, Message.SUCCESS, "");
    }

    @Override
    public void logTrace(String type, String name, String status, String data) {
        if (manager.isTraceMode()) {
            complete(newTrace(type, name), status, data);
        }
    }

    private static void complete(Message message, String status, String data) {
        message.addData(data);
        message.setStatus(status);
        message.complete();
    }

    @Override
    public Event newEvent(String type, String name) {
        return new DefaultEvent(type, name, manager);
    }

    @Override
    public Heartbeat newHeartbeat(String type, String name) {
        return new DefaultHeartbeat(type, name, manager);
    }

    @Override
    public Metric newMetric(@Nullable String type, String name) {
        return new DefaultMetric(type == null ? "" : type, name, manager);
    }

    @Override
    public Trace newTrace(String type, String name) {
        return new DefaultTrace(type, name, manager);
    }

    @Override
    public Transaction newTransaction(String type, String name) {
        Transaction transaction = new DefaultTransaction(type, name, manager);
        manager.start(transaction, false);
        return transaction;
    }

    @Override
    public ForkedTransaction newForkedTransaction(String type, String name) {
        Forked forked = new Forked(type, name, manager, Tree.current());
        logEvent("RemoteCall", "RunAway", Message.SUCCESS, forked.getForkedMessageId() + "=" + type + ":" + name);
        return forked;
    }

    @Override
    public TaggedTransaction newTaggedTransaction(String type, String name, String tag) {
        Tagged tagged = new Tagged(type, name, tag, manager, Tree.current());
        manager.start(tagged, true);
        tagged.publish();
        return tagged;
    }
}
