package io.catamount.common.block;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallsTest {

    @Test
    void aBatchOfTransactionsHasExactTotalsAndItsBuckets() {
        Aggregate batch = batch("@4;1;620;100,1|10,2|500,1;");

        assertThat(List.of(
                        batch.getCount(),
                        batch.getFailures(),
                        batch.getSumMicros(),
                        batch.getMinMicros(),
                        batch.getMaxMicros()))
                .containsExactly(4L, 1L, 620_000L, 10_000L, 500_000L);
        assertThat(batch.getCoarse()).isTrue();
        assertThat(histogram(batch).percentile(500_000)).isCloseTo(10_000, withinPercentage(1));
        assertThat(histogram(batch).percentile(750_000)).isCloseTo(100_000, withinPercentage(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@10;2;500",
                "@10;2;500;",
                "@10;2;500;;",
                "@10;2;500;50,10",
                "@10;2;500;50,4;",
                "@10;2;500;50,99;",
                "@10;2;500;50,10|;1000,3|2000,1",
                "@10;2;500;;1000,3"
            })
    void everyCallOfABatchGetsADurationHoweverManyItsBucketsCover(String data) {
        Aggregate batch = batch(data);

        assertThat(List.of(
                        batch.getCount(),
                        batch.getFailures(),
                        batch.getSumMicros(),
                        histogram(batch).count()))
                .containsExactly(10L, 2L, 500_000L, 10L);
        assertThat(List.of(batch.getMinMicros(), batch.getMaxMicros())).containsOnly(50_000L);
    }

    @Test
    void callsThatNoBucketCoversShareWhatIsLeftOfTheSum() {
        assertThat(batch("@4;0;2020;10,2;").getMaxMicros()).isEqualTo(1_000_000);
    }

    @Test
    void anEmptyBatchIsNoCall() {
        assertThat(batch("@0;0;0;;").getCount()).isZero();
    }

    @Test
    void aBatchOfEventsHasACountAndFailures() {
        Aggregate batch = calls(event("Coupon", "used", "@626;3"), true).aggregate(0);
        assertThat(List.of(batch.getCount(), batch.getFailures())).containsExactly(626L, 3L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "@",
                "@alice said hi",
                "@5",
                "@5;x",
                "@-5;0;1",
                "@5;0;1 and more",
                " @5;0",
                "@99999999999999999999;0;1",
                "@99999999999999999999;0"
            })
    void otherDataIsOneCall(String data) {
        assertThat(batch(data)).isNull();
        assertThat(calls(event("a", "b", data), true).aggregate(0)).isNull();
    }

    @Test
    void outsideCatOnlyDetailMakesAnAggregateAndNothingIsCut() {
        Aggregate sent = Aggregate.newBuilder().setCount(7).build();
        Span root = transaction()
                .data("@5;0;1")
                .child(transaction()
                        .detail(SpanDetail.newBuilder().setAggregate(sent).build())
                        .build())
                .child(next())
                .build();
        Calls calls = calls(root, false);

        assertThat(calls.aggregate(0)).isNull();
        assertThat(calls.aggregate(1)).isEqualTo(sent);
        assertThat(calls.isProvisional(0)).isFalse();
    }

    @Test
    void theRootOfACutTreeCountsOnlyInItsLastPartWithTheTotalDuration() {
        Span child = transaction().build();
        Span first = transaction()
                .child(child)
                .child(transaction().child(child).build())
                .child(next())
                .build();
        Span last = transaction()
                .child(child)
                .child(event("TruncatedTransaction", "TotalDuration", "9000000"))
                .build();
        Block block =
                new BlockBuilder().add(tree(first, true)).add(tree(last, true)).seal();
        Calls calls = new Calls(block);

        calls.moveTo(0);
        assertThat(IntStream.range(0, 4).filter(calls::isProvisional)).containsExactly(0);
        assertThat(IntStream.range(0, 4).filter(calls::mayBeRepeated)).containsExactly(2, 3);

        calls.moveTo(1);
        int root = block.spans().root(1);
        assertThat(calls.isProvisional(root)).isFalse();
        assertThat(calls.mayBeRepeated(root + 1)).isFalse();
        assertThat(calls.durationMicros(root)).isEqualTo(9_000_000);
        assertThat(calls.durationMicros(root + 1)).isEqualTo(100);
    }

    @Test
    void aMarkCountsOnlyAsTheRootsLastChild() {
        assertThat(List.of(
                        next(),
                        transaction().child(next()).child(event("a", "b", "")).build(),
                        transaction().child(transaction().child(next()).build()).build()))
                .noneMatch(root -> calls(root, true).isProvisional(0));
    }

    @Test
    void aTotalDurationThatIsNoNumberIsIgnored() {
        assertThat(calls(
                                transaction()
                                        .child(event("TruncatedTransaction", "TotalDuration", "-5"))
                                        .build(),
                                true)
                        .durationMicros(0))
                .isEqualTo(100);
    }

    private static Aggregate batch(String data) {
        return calls(transaction().data(data).build(), true).aggregate(0);
    }

    private static Histogram histogram(Aggregate batch) {
        return Histogram.readFrom(new ByteSource(batch.getHistogram().toByteArray()));
    }

    private static Calls calls(Span root, boolean fromCat) {
        Calls calls = new Calls(new BlockBuilder().add(tree(root, fromCat)).seal());
        calls.moveTo(0);
        return calls;
    }

    private static MessageTree tree(Span root, boolean fromCat) {
        return MessageTree.builder(new Origin("shop", "", ""), root)
                .followsCatConventions(fromCat)
                .build();
    }

    private static Span.Builder transaction() {
        return Span.builder(SpanKind.TRANSACTION, "URL", "/", 1).durationMicros(100);
    }

    private static Span next() {
        return event("RemoteCall", "Next", "shop-0a-1-2");
    }

    private static Span event(String type, String name, String data) {
        return Span.builder(SpanKind.EVENT, type, name, 1).data(data).build();
    }
}
