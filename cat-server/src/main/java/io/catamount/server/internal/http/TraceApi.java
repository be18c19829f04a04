package io.catamount.server.internal.http;

import io.catamount.common.message.MessageId;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.log.MessageLog;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/traces/{id}}. */
public final class TraceApi extends Api {
    /** CAT's clients may repeat an id, so a trace can be several trees. */
    private static final int MAX_TREES = 10;

    private static final int PAGE_SPANS = 20_000;
    private static final int PAGE_CHARS = 4 << 20;
    private static final int FIELD_CHARS = 1 << 20;

    private final MessageLog log;

    public TraceApi(MessageLog log) {
        this.log = log;
    }

    @Override
    void mount(Mount routes) {
        routes.query("/api/v1/traces/:id", call -> trace(call.pathParam("id"), new Parameters(call)));
    }

    /** One lookup at a time, since the largest tree takes tens of megabytes to read. */
    synchronized Json trace(String id, Parameters parameters) {
        int skip = parameters.takeCount("skip").orElse(0);
        List<MessageTree> trees;
        try {
            trees = log.find(id, MAX_TREES);
        } catch (IOException e) {
            throw new Problem(500, "unreadable", "The trace " + id + " could not be read: " + e.getMessage());
        }
        if (trees.isEmpty()) {
            throw notFound(id);
        }
        return new Json()
                .with("id", id)
                .with("trees", trees.stream().map(tree -> describe(tree, skip)).toList());
    }

    private Problem notFound(String id) {
        OptionalLong expiredBefore = log.expiredBeforeMillis();
        OptionalLong minted = MessageId.parse(id).hourMillis();
        if (expiredBefore.isPresent() && minted.isPresent() && minted.getAsLong() < expiredBefore.getAsLong()) {
            return new Problem(
                    404,
                    "expired",
                    "The trace " + id + " has expired, if it ever arrived: its id dates from "
                            + Instant.ofEpochMilli(minted.getAsLong()) + ", and traces are kept in full only from "
                            + Instant.ofEpochMilli(expiredBefore.getAsLong()) + ".");
        }
        return new Problem(
                404, "unknown", "The trace " + id + " is unknown. A client that samples sends only some of its trees.");
    }

    private static Json describe(MessageTree tree, int skip) {
        Page page = new Page(skip);
        tree.walk(page);
        return new Json()
                .with("id", tree.id())
                .withText("parentId", tree.parentId())
                .withText("rootId", tree.rootId())
                .withText("w3cTraceId", traceId(tree.w3cIds()))
                .with("domain", tree.origin().domain())
                .with("host", tree.origin().host())
                .withText("hostName", tree.origin().hostName())
                .withText("threadGroup", tree.thread().group())
                .withText("threadId", tree.thread().id())
                .withText("threadName", tree.thread().name())
                .with("spans", page.spans)
                .with("spanCount", page.seen)
                .with("nextSkip", skip + page.spans.size() < page.seen ? skip + page.spans.size() : null);
    }

    /** A flat list, as JSON parsers give up long before a tree's depth limit. */
    private static final class Page implements MessageTree.Visitor {
        final List<Json> spans = new ArrayList<>();
        int seen;
        private final int skip;
        private long chars;

        Page(int skip) {
            this.skip = skip;
        }

        @Override
        public void enter(Span span, int depth) {
            if (seen++ >= skip && spans.size() < PAGE_SPANS && chars < PAGE_CHARS) {
                spans.add(describe(span, depth));
                chars += span.type().length()
                        + span.name().length()
                        + span.status().length()
                        + span.data().length();
            }
        }
    }

    private static String traceId(@Nullable W3cIds ids) {
        return ids == null
                ? ""
                : HexFormat.of().toHexDigits(ids.traceIdHigh()) + HexFormat.of().toHexDigits(ids.traceIdLow());
    }

    private static String cut(String text) {
        return text.length() <= FIELD_CHARS
                ? text
                : text.substring(0, FIELD_CHARS) + "… (" + (text.length() - FIELD_CHARS) + " more characters)";
    }

    private static Json describe(Span span, int depth) {
        Json json = new Json()
                .with("depth", depth)
                .with("kind", span.kind().name().toLowerCase(Locale.ROOT))
                .with("type", cut(span.type()))
                .with("name", cut(span.name()))
                .with("start", span.startMillis());
        if (span.kind() == SpanKind.TRANSACTION) {
            json.with("durationMs", (double) span.durationMicros() / 1_000);
        }
        SpanDetail detail = span.detail();
        if (detail != null && detail.getTagsCount() > 0) {
            json.with("tags", new TreeMap<>(detail.getTagsMap()));
        }
        return json.with("status", cut(span.status()))
                .with("failed", span.failed())
                .withText("data", cut(span.data()));
    }
}
