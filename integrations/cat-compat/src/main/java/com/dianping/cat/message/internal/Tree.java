package com.dianping.cat.message.internal;

import static java.util.Objects.requireNonNull;

import com.dianping.cat.message.Message;
import com.dianping.cat.message.spi.MessageTree;
import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.compat.internal.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One thread's share of a trace, as CAT's API sees it. The client decides what is current, so that this API and the
 * integrations nest in each other. This adds CAT's stack, and the ids for a tree that has yet to begin. Any thread may end
 * a transaction.
 */
final class Tree implements MessageTree {
    private static final ThreadLocal<@Nullable Tree> CURRENT = new ThreadLocal<>();

    private static final int MAX_KNOWN_ERRORS = 16;
    private static final int MAX_CHILDREN = 2_000;
    private static final int MAX_CHILD_CHARS = 256 << 10;

    boolean traceMode;

    private final Thread thread = Thread.currentThread();
    private final AtomicInteger children = new AtomicInteger();
    private final AtomicInteger childChars = new AtomicInteger();
    private final List<Throwable> knownErrors = new ArrayList<>();

    /** Any call of the trace, once there is one. */
    private volatile @Nullable Transaction anchor;

    private volatile @Nullable DefaultTransaction root;
    private volatile @Nullable DefaultTransaction top;
    /** The tree that a fork on the same thread interrupted. */
    private @Nullable Tree interrupted;

    private @Nullable String nextId;
    private @Nullable String nextParentId;
    private @Nullable String nextRootId;

    private Tree(@Nullable Transaction anchor) {
        this.anchor = anchor;
    }

    static Tree current() {
        Transaction call = RawCalls.current(Client.get());
        Tree tree = CURRENT.get();
        return tree != null && tree.holds(call) ? tree : replace(call);
    }

    private static Tree replace(@Nullable Transaction call) {
        Tree tree = new Tree(call);
        CURRENT.set(tree);
        return tree;
    }

    private boolean holds(@Nullable Transaction call) {
        Transaction own = anchor;
        return (own == null || call == null) ? own == call : RawCalls.traceOf(own) == RawCalls.traceOf(call);
    }

    /** What this thread has open stays open, and is no parent of what comes next. */
    static void leave() {
        DefaultTransaction outermost = current().root;
        if (outermost != null && outermost.call != null) {
            outermost.call.detach();
        }
        CURRENT.remove();
    }

    @Nullable
    DefaultTransaction top() {
        return top;
    }

    void start(DefaultTransaction transaction) {
        Transaction call = Client.get().transaction(transaction.getType(), transaction.getName());
        anchorAt(call);
        // Past its limit on depth, the client begins a new trace.
        (holds(call) ? this : replace(call)).push(transaction, call);
    }

    /** Starts the transaction without making it current. Unless it ends first, it ends with its parent. */
    void startAside(DefaultTransaction transaction) {
        Transaction call = Finished.begin(RawCalls.current(Client.get()), transaction);
        anchorAt(call);
        attach(transaction, call);
        DefaultTransaction parent = top;
        if (parent != null && transaction instanceof Tagged) {
            parent.endWith(transaction);
        }
    }

    /** Starts the transaction as the root of a new tree, whatever this thread is inside. */
    static void startApart(DefaultTransaction transaction, String id, String parentId, String rootId) {
        Tree outer = current();
        Transaction call = Client.get().entry(transaction.getType(), transaction.getName(), null);
        RawCalls.link(call, id, parentId, rootId);
        Tree tree = replace(call);
        tree.interrupted = outer.top == null ? null : outer;
        outer.interrupted = null;
        tree.push(transaction, call);
        // It was made earlier than its call.
        transaction.startedMillis = 0;
    }

    private void anchorAt(Transaction call) {
        if (anchor == null) {
            if (nextId != null || nextParentId != null || nextRootId != null) {
                RawCalls.link(call, nextId, nextParentId, nextRootId);
            }
            anchor = call;
        }
    }

    private void attach(DefaultTransaction transaction, Transaction call) {
        transaction.call = call;
        transaction.tree = this;
        transaction.parent = top;
        transaction.startedMillis = transaction.getTimestamp();
    }

    private synchronized void push(DefaultTransaction transaction, Transaction call) {
        attach(transaction, call);
        root = top == null ? transaction : root;
        top = transaction;
    }

    /** Also ends what was left open inside it. That, and a second ending, are marked with CAT's event. */
    synchronized void end(DefaultTransaction transaction) {
        if (transaction.ended) {
            if (transaction.parent != null && !transaction.parent.ended) {
                mark(transaction, "TransactionAlreadyCompleted");
            }
            return;
        }
        if (isOnStack(transaction)) {
            for (DefaultTransaction inner = top; inner != null && inner != transaction; inner = inner.parent) {
                mark(inner, "TransactionNotCompleted");
                inner.stopClock();
                finish(inner);
            }
            top = transaction.parent;
        }
        finish(transaction);
        if (transaction == root) {
            root = null;
            if (transaction.call == anchor && CURRENT.get() == this) {
                CURRENT.set(interrupted);
            }
        }
    }

    private boolean isOnStack(DefaultTransaction transaction) {
        DefaultTransaction open = top;
        while (open != null && open != transaction) {
            open = open.parent;
        }
        return open != null;
    }

    private static void mark(DefaultTransaction transaction, String fault) {
        Finished.record(requireNonNull(transaction.call), Finished.event("cat", "BadInstrument", fault, ""));
    }

    private static void finish(DefaultTransaction transaction) {
        synchronized (transaction) {
            transaction.ended = true;
        }
        if (transaction.parent != null) {
            transaction.parent.remember(transaction);
        }
        Finished.end(requireNonNull(transaction.call), transaction, 0);
    }

    void add(Message message) {
        DefaultTransaction parent = top;
        if (parent != null) {
            parent.remember(message);
        }
        Transaction call = Finished.begin(RawCalls.current(Client.get()), message);
        anchorAt(call);
        Finished.end(call, message, 0);
    }

    /** The children kept for {@code getChildren} are outside the client's budget, and so have their own. */
    boolean hasRoomFor(Message child) {
        return children.get() < MAX_CHILDREN
                && childChars.get() < MAX_CHILD_CHARS
                && children.incrementAndGet() <= MAX_CHILDREN
                && childChars.addAndGet(String.valueOf(child.getData()).length()) <= MAX_CHILD_CHARS;
    }

    /** An error that is logged at each level on its way up is one error. */
    boolean isNew(Throwable error) {
        if (anchor == null) {
            return true;
        }
        if (knownErrors.stream().anyMatch(known -> known == error)) {
            return false;
        }
        if (knownErrors.size() == MAX_KNOWN_ERRORS) {
            knownErrors.remove(0);
        }
        return knownErrors.add(error);
    }

    String ownId() {
        Transaction call = anchor;
        if (call != null) {
            return call.traceId();
        }
        nextId = nextId == null ? RawCalls.newId(Client.get()) : nextId;
        return nextId;
    }

    String traceRootId() {
        String id = getRootMessageId();
        return id == null ? ownId() : id;
    }

    @Override
    public @Nullable String getMessageId() {
        return anchor == null ? nextId : ownId();
    }

    @Override
    public @Nullable String getParentMessageId() {
        Transaction call = anchor;
        return call == null ? nextParentId : emptyToNull(RawCalls.parentId(call));
    }

    @Override
    public @Nullable String getRootMessageId() {
        Transaction call = anchor;
        return call == null ? nextRootId : emptyToNull(RawCalls.rootId(call));
    }

    private static @Nullable String emptyToNull(String id) {
        return id.isEmpty() ? null : id;
    }

    @Override
    public void setMessageId(@Nullable String id) {
        nextId = id == null ? nextId : id;
        link(id, null, null);
    }

    @Override
    public void setParentMessageId(@Nullable String id) {
        nextParentId = id == null ? nextParentId : id;
        link(null, id, null);
    }

    @Override
    public void setRootMessageId(@Nullable String id) {
        nextRootId = id == null ? nextRootId : id;
        link(null, null, id);
    }

    private void link(@Nullable String id, @Nullable String parentId, @Nullable String rootId) {
        Transaction call = anchor;
        if (call != null) {
            RawCalls.link(call, id, parentId, rootId);
        }
    }

    @Override
    public @Nullable Message getMessage() {
        return root;
    }

    @Override
    public String getDomain() {
        return Client.get().domain();
    }

    @Override
    public String getHostName() {
        return RawCalls.hostName(Client.get());
    }

    @Override
    public String getIpAddress() {
        return RawCalls.address(Client.get());
    }

    @Override
    public String getThreadGroupName() {
        ThreadGroup group = thread.getThreadGroup();
        return group == null ? "" : group.getName();
    }

    @Override
    @SuppressWarnings("deprecation") // Its successor is not in Java 8.
    public String getThreadId() {
        return Long.toString(thread.getId());
    }

    @Override
    public String getThreadName() {
        return thread.getName();
    }
}
