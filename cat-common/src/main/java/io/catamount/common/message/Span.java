package io.catamount.common.message;

import io.catamount.common.schema.SpanDetail;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One node of a {@link MessageTree}. Immutable. */
public final class Span {
    public static final String SUCCESS = "0";

    private final SpanKind kind;
    private final String type;
    private final String name;
    private final long startMillis;
    private final long durationMicros;
    private final String status;
    private final String data;
    private final Map<String, Object> attributes;
    private final List<W3cIds> links;
    private final @Nullable SpanDetail detail;
    private final List<Span> children;

    private Span(Builder builder) {
        kind = builder.kind;
        type = builder.type;
        name = builder.name;
        startMillis = builder.startMillis;
        durationMicros = builder.durationMicros;
        status = builder.status;
        data = builder.data;
        attributes = builder.attributes;
        links = builder.links;
        detail = builder.detail;
        children = builder.children.isEmpty()
                ? Collections.emptyList()
                : Collections.unmodifiableList(new ArrayList<>(builder.children));
    }

    public static Builder builder(SpanKind kind, String type, String name, long startMillis) {
        return new Builder(kind, type, name, startMillis);
    }

    public SpanKind kind() {
        return kind;
    }

    public String type() {
        return type;
    }

    public String name() {
        return name;
    }

    public long startMillis() {
        return startMillis;
    }

    public long durationMicros() {
        return durationMicros;
    }

    public String status() {
        return status;
    }

    /** Whether this is a transaction or an event whose status is not {@link #SUCCESS}. */
    public boolean failed() {
        return (kind == SpanKind.TRANSACTION || kind == SpanKind.EVENT) && !status.equals(SUCCESS);
    }

    /** Its attributes as {@code key=value&key=value}, followed by its {@link #text}. */
    public String data() {
        return dataOf(attributes, data);
    }

    /** What {@link #data} makes of these. */
    public static String dataOf(Map<String, Object> attributes, String text) {
        if (attributes.isEmpty()) {
            return text;
        }
        StringJoiner pairs = new StringJoiner("&");
        attributes.forEach((key, value) -> pairs.add(key + "=" + value));
        return (text.isEmpty() ? pairs : pairs.add(text)).toString();
    }

    /** The free text that it was given, such as a stack trace or a CAT client's data. */
    public String text() {
        return data;
    }

    /** In the order sent. Each value is a {@code String}, {@code Long}, {@code Double} or {@code Boolean}. */
    public Map<String, Object> attributes() {
        return attributes;
    }

    /** The spans of other traces that caused it, such as the sends of a batch of messages. */
    public List<W3cIds> links() {
        return links;
    }

    public @Nullable SpanDetail detail() {
        return detail;
    }

    public List<Span> children() {
        return children;
    }

    /** Starts as a success with no duration, data or children. */
    public static final class Builder {
        private final SpanKind kind;
        private final String type;
        private final String name;
        private final long startMillis;
        private final List<Span> children = new ArrayList<>();
        private long durationMicros;
        private String status = SUCCESS;
        private String data = "";
        private Map<String, Object> attributes = Collections.emptyMap();
        private List<W3cIds> links = Collections.emptyList();
        private @Nullable SpanDetail detail;

        private Builder(SpanKind kind, String type, String name, long startMillis) {
            this.kind = kind;
            this.type = type;
            this.name = name;
            this.startMillis = startMillis;
        }

        public Builder durationMicros(long value) {
            durationMicros = value;
            return this;
        }

        public Builder status(String value) {
            status = value;
            return this;
        }

        public Builder data(String value) {
            data = value;
            return this;
        }

        public Builder attributes(Map<String, ?> value) {
            attributes =
                    value.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(new LinkedHashMap<>(value));
            return this;
        }

        public Builder links(List<W3cIds> value) {
            links = value.isEmpty() ? Collections.emptyList() : Collections.unmodifiableList(new ArrayList<>(value));
            return this;
        }

        public Builder detail(@Nullable SpanDetail value) {
            detail = value;
            return this;
        }

        public Builder child(Span child) {
            if (!kind.canHaveChildren()) {
                throw new IllegalStateException("a span of kind " + kind + " cannot have children");
            }
            children.add(child);
            return this;
        }

        public Span build() {
            return new Span(this);
        }
    }
}
