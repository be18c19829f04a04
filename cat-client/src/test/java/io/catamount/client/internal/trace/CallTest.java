package io.catamount.client.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.ManualClient;
import io.catamount.client.Transaction;
import io.catamount.common.message.Span;
import io.catamount.common.message.Tags;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallTest {
    private final ManualClient rig = new ManualClient(8);

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void countsACallUnderItsLastNameAndWithItsHost(double sample) throws Exception {
        rig.tracer.sampleAt(sample);
        Transaction call = rig.cat.transaction("Call", "/order/7").host("stock:8080");
        call.name("/order/{id}").name(null).close();
        call.name("too late");

        Span span = rig.deliver().spans("Call").get(0);
        assertThat(span.name()).isEqualTo("/order/{id}");
        assertThat(span.detail().getTagsMap()).isEqualTo(Map.of(Tags.HOST, "stock:8080"));
    }

    @Test
    void callsSentBeforeARenameKeepTheOldEntryPoint() throws Exception {
        rig.tracer.sampleAt(0);
        try (Transaction request = rig.cat.transaction("URL", "old")) {
            request.child("SQL", "first").close();
            rig.deliver();
            request.name("new").child("SQL", "second").close();
        }

        assertThat(rig.deliver().spans("SQL"))
                .extracting(span -> span.detail().getTagsOrThrow(Tags.ENTRY_NAME))
                .containsExactly("old", "new");
        assertThat(rig.ledger.spans("URL")).extracting(Span::name).containsExactly("new");
    }

    @Test
    void chargesForTheLongestNameOnceAndGivesItAllBack() throws Exception {
        String longName = "x".repeat(997);
        Transaction grown = rig.cat.transaction("URL", "short");
        long before = ManualClient.usedBytes(rig.cat);
        grown.name(longName).name("short").name(longName);
        assertThat(ManualClient.usedBytes(rig.cat) - before).isEqualTo(2_000);

        grown.child("SQL", longName).name("short").close();
        grown.close();
        rig.deliver();
        assertThat(ManualClient.usedBytes(rig.cat)).isZero();
    }
}
