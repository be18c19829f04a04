package com.dianping.cat.message.internal;

import com.dianping.cat.message.Message;
import com.dianping.cat.message.Transaction;
import com.dianping.cat.message.spi.MessageManager;
import io.catamount.client.internal.bridge.RawCalls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A transaction. Once started it stands for a call of the client, which is told its status and data when it ends. One that
 * is never started is recorded by being added to another.
 */
public class DefaultTransaction extends AbstractMessage implements Transaction {
    private static final int MAX_WAITING = 2_000;

    /** Set once it has started, as is the tree. */
    io.catamount.client.@Nullable Transaction call;

    @Nullable
    Tree tree;

    /** The transaction that was innermost when this began. */
    @Nullable
    DefaultTransaction parent;

    /** Its timestamp when it started, by which a later change shows. */
    long startedMillis;

    boolean ended;

    private long startNanos = System.nanoTime();
    private long durationMicros = -1;
    private boolean standalone;

    // Both are guarded by this, and made when first needed.
    private @Nullable List<Message> children;
    private @Nullable List<Message> waiting;

    public DefaultTransaction(String type, String name) {
        this(type, name, null);
    }

    public DefaultTransaction(String type, String name, @Nullable MessageManager manager) {
        super(type, name, manager);
        standalone = manager != null;
    }

    @Override
    public void complete() {
        if (!isCompleted()) {
            stopClock();
        }
        if (tree != null) {
            tree.end(this);
        }
    }

    void stopClock() {
        durationMicros = getDurationInMicros();
        setCompleted(true);
    }

    @Override
    public DefaultTransaction addChild(@Nullable Message message) {
        // One that has started has its place in a trace already.
        boolean placed = message instanceof DefaultTransaction && ((DefaultTransaction) message).call != null;
        if (message != null && !placed) {
            remember(message);
            if (!endWith(message) && call != null) {
                Finished.record(call, message);
            }
        }
        return this;
    }

    /** Defers recording the message until this ends, as it may change until then. False if this has ended or is full. */
    synchronized boolean endWith(Message message) {
        waiting = waiting == null ? new ArrayList<>() : waiting;
        return !ended && waiting.size() < MAX_WAITING && waiting.add(message);
    }

    synchronized List<Message> takeWaiting() {
        List<Message> taken = waiting == null ? Collections.emptyList() : waiting;
        waiting = null;
        return taken;
    }

    synchronized void remember(Message child) {
        children = children == null ? new ArrayList<>() : children;
        if (tree == null ? children.size() < MAX_WAITING : tree.hasRoomFor(child)) {
            children.add(child);
        }
    }

    @Override
    public synchronized List<Message> getChildren() {
        return children == null ? new ArrayList<>() : new ArrayList<>(children);
    }

    @Override
    public synchronized boolean hasChildren() {
        return children != null;
    }

    @Override
    public void setName(String value) {
        super.setName(value);
        relabel();
    }

    @Override
    public void setType(String value) {
        super.setType(value);
        relabel();
    }

    private void relabel() {
        if (call != null) {
            RawCalls.relabel(call, getType(), getName());
        }
    }

    @Override
    public long getDurationInMicros() {
        return durationMicros >= 0 ? durationMicros : Math.max(0, (System.nanoTime() - startNanos) / 1_000);
    }

    public void setDurationInMicros(long micros) {
        durationMicros = micros;
    }

    @Override
    public long getDurationInMillis() {
        return getDurationInMicros() / 1_000;
    }

    @Override
    public void setDurationInMillis(long millis) {
        durationMicros = TimeUnit.MILLISECONDS.toMicros(millis);
    }

    /** Measures from this reading of {@link System#nanoTime}. */
    public void setDurationStart(long nanos) {
        startNanos = nanos;
    }

    @Override
    public boolean isStandalone() {
        return standalone;
    }

    public void setStandalone(boolean value) {
        standalone = value;
    }
}
