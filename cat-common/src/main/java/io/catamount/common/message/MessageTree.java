package io.catamount.common.message;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that one process did for one request, as plain objects. Immutable. Ids that are absent are empty. */
public final class MessageTree {
    private final Origin origin;
    private final Span root;
    private final ThreadInfo thread;
    private final String id;
    private final String parentId;
    private final String rootId;
    private final String session;
    private final @Nullable W3cIds w3cIds;
    private final boolean catConventions;
    private final Map<String, String> resource;
    private final long weight;

    private MessageTree(Builder builder) {
        origin = builder.origin;
        root = builder.root;
        thread = builder.thread;
        id = builder.id;
        parentId = builder.parentId;
        rootId = builder.rootId;
        session = builder.session;
        w3cIds = builder.w3cIds;
        catConventions = builder.catConventions;
        resource = builder.resource;
        weight = builder.weight;
    }

    public static Builder builder(Origin origin, Span root) {
        return new Builder(origin, root);
    }

    public Origin origin() {
        return origin;
    }

    public Span root() {
        return root;
    }

    public ThreadInfo thread() {
        return thread;
    }

    public String id() {
        return id;
    }

    /** The id of the tree that called this one. */
    public String parentId() {
        return parentId;
    }

    /** The id of the first tree of the request. */
    public String rootId() {
        return rootId;
    }

    public String session() {
        return session;
    }

    public @Nullable W3cIds w3cIds() {
        return w3cIds;
    }

    /** The attributes of the process that made it, such as {@code service.version}. CAT's clients send none. */
    public Map<String, String> resource() {
        return resource;
    }

    /** How many requests it stands for: 1, unless its source sends only a sample. */
    public long weight() {
        return weight;
    }

    /** Whether a CAT client made it, so that certain data and events stand for batches and cut trees. */
    public boolean followsCatConventions() {
        return catConventions;
    }

    /** Visits every span, parents first, without recursion: trees can be thousands deep. */
    public void walk(Visitor visitor) {
        Deque<Span> parents = new ArrayDeque<>();
        Deque<Iterator<Span>> unvisited = new ArrayDeque<>();
        unvisited.push(Collections.singleton(root).iterator());
        while (!unvisited.isEmpty()) {
            if (unvisited.element().hasNext()) {
                Span span = unvisited.element().next();
                visitor.enter(span, parents.size());
                parents.push(span);
                unvisited.push(span.children().iterator());
            } else {
                unvisited.pop();
                if (!parents.isEmpty()) {
                    visitor.leave(parents.pop());
                }
            }
        }
    }

    /** See {@link #walk}. */
    @FunctionalInterface
    public interface Visitor {
        /** The root has depth 0. */
        void enter(Span span, int depth);

        default void leave(Span span) {}
    }

    /** Starts with no ids and an unknown thread. */
    public static final class Builder {
        private final Origin origin;
        private final Span root;
        private ThreadInfo thread = ThreadInfo.UNKNOWN;
        private String id = "";
        private String parentId = "";
        private String rootId = "";
        private String session = "";
        private @Nullable W3cIds w3cIds;
        private boolean catConventions;
        private Map<String, String> resource = Collections.emptyMap();
        private long weight = 1;

        private Builder(Origin origin, Span root) {
            this.origin = origin;
            this.root = root;
        }

        public Builder thread(ThreadInfo value) {
            thread = value;
            return this;
        }

        public Builder id(String value) {
            id = value;
            return this;
        }

        public Builder parentId(String value) {
            parentId = value;
            return this;
        }

        public Builder rootId(String value) {
            rootId = value;
            return this;
        }

        public Builder session(String value) {
            session = value;
            return this;
        }

        public Builder w3cIds(@Nullable W3cIds value) {
            w3cIds = value;
            return this;
        }

        /** It keeps the map, which must not change afterwards. */
        public Builder resource(Map<String, String> value) {
            resource = value;
            return this;
        }

        public Builder weight(long value) {
            weight = value;
            return this;
        }

        public Builder followsCatConventions(boolean value) {
            catConventions = value;
            return this;
        }

        public MessageTree build() {
            return new MessageTree(this);
        }
    }
}
