package io.catamount.consumer;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;

/** Makes the trees and blocks that this module's tests send. */
public final class Blocks {
    public static final long TEN_O_CLOCK = Instant.parse("2026-03-02T10:00:00Z").toEpochMilli();
    public static final long MINUTE = 60_000;
    public static final long HOUR = 60 * MINUTE;

    private Blocks() {}

    public static MessageTree tree(String id, String domain, String host, Span root) {
        return MessageTree.builder(new Origin(domain, "", host), root).id(id).build();
    }

    public static Span.Builder call(String type, String name, long millis) {
        return Span.builder(SpanKind.TRANSACTION, type, name, millis);
    }

    public static Block of(List<MessageTree> trees) {
        BlockBuilder builder = new BlockBuilder();
        trees.forEach(builder::add);
        return builder.seal();
    }

    /** Trees with the ids {@code id-first} onwards, whose data does not compress. */
    public static Block numbered(int first, int count) {
        Random random = new Random(first);
        return of(IntStream.range(first, first + count)
                .mapToObj(number -> tree(
                        "id-" + number,
                        "shop",
                        "h",
                        call("URL", "/", TEN_O_CLOCK)
                                .data(new UUID(random.nextLong(), random.nextLong()).toString())
                                .build()))
                .toList());
    }
}
