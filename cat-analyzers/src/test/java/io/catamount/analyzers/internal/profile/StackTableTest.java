package io.catamount.analyzers.internal.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.internal.profile.ThreadStack;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class StackTableTest {
    private static final SpanName PAY = new SpanName("URL", "/pay");

    @Test
    void manyDistinctStacksAreCappedAndEachMethodKeepsItsTime() {
        Random random = new Random(1);
        List<StackTable> parts = List.of(new StackTable(), new StackTable());
        Map<String, Double> expected = new HashMap<>();
        for (int i = 0; i < 50_000; i++) {
            String method = "com.shop.Cart.m" + random.nextInt(20);
            int millis = 1 + random.nextInt(100);
            parts.get(i % 2)
                    .add(
                            sample(
                                    millis,
                                    "worker-1",
                                    "com.shop.Caller.c" + i + ":1",
                                    method + ":7",
                                    "java.util.HashMap.get:9"),
                            true);
            expected.merge(method, (double) millis, Double::sum);
        }
        StackTable merged = new StackTable();
        parts.forEach(part -> merged.merge(part.toBytes()));
        Profile profile = Profile.of(merged);

        assertThat(merged.isCapped()).isTrue();
        assertThat(profile.stacks()).hasSizeLessThanOrEqualTo(StackTable.MAX_STACKS);
        assertThat(profile.samples()).isEqualTo(50_000);
        assertThat(profile.methods().stream().collect(Collectors.toMap(Profile.Method::name, Profile.Method::ms)))
                .isEqualTo(expected);
    }

    @Test
    void timeGoesToTheApplicationsInnermostMethodAndAPoolIsOneOwner() {
        StackTable table = new StackTable();
        table.add(
                sample(
                        30,
                        "worker-1",
                        "com.shop.Cart.price:12",
                        "com.shop.Cart$$SpringCGLIB$$.tax",
                        "java.lang.Object.wait"),
                true);
        table.add(sample(30, "worker-2", "com.shop.Cart.price:12", "java.lang.Object.wait"), true);
        table.add(sample(40, "timer", "com.shop.Cart.price:15"), true);

        assertThat(Profile.of(table).methods())
                .extracting(Profile.Method::describe)
                .containsExactly("com.shop.Cart.price, line 12, blocked on a Ledger that worker-* holds");
    }

    private static StackSample sample(int millis, String owner, String... frames) {
        return new StackSample(
                PAY,
                PAY,
                0,
                true,
                new ThreadStack(ThreadStack.State.BLOCKED, List.of(frames), "Ledger", owner),
                millis * 1_000L,
                1);
    }
}
