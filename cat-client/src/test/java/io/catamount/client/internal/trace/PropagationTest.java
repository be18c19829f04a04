package io.catamount.client.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.ManualClient;
import io.catamount.client.Transaction;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PropagationTest {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final String SPAN = "b7ad6b7169203331";

    private final ManualClient rig = new ManualClient(8);

    @Test
    void joinsTwoServicesInOneTrace() throws Exception {
        Map<String, String> headers = handle(Map.of());
        MessageTree caller = onlyTree();
        ManualClient other = new ManualClient(8);
        other.cat.entry("URL", "/stock", headers::get).close();
        MessageTree callee = other.deliver().trees("URL").get(0);

        Span link = caller.root().children().get(0);
        assertThat(callee.id()).isEqualTo(link.data());
        assertThat(callee.parentId()).isEqualTo(caller.id());
        assertThat(callee.rootId()).isEqualTo(caller.id());
        assertThat(callee.w3cIds().traceIdLow()).isEqualTo(caller.w3cIds().traceIdLow());
        assertThat(callee.w3cIds().parentSpanId()).isEqualTo(link.detail().getW3CSpanId());
    }

    @Test
    void continuesAW3cTraceAndPassesItsStateOn() throws Exception {
        Map<String, String> out =
                handle(Map.of("traceparent", "00-" + TRACE + "-" + SPAN + "-01", "tracestate", "a=1"));

        assertThat(out.get("traceparent"))
                .matches("00-" + TRACE + "-[0-9a-f]{16}-01")
                .doesNotContain(SPAN);
        assertThat(out).containsEntry("tracestate", "a=1");
        assertThat(onlyTree().w3cIds().parentSpanId()).isEqualTo(Long.parseUnsignedLong(SPAN, 16));
    }

    @Test
    void followsTheCallersDecisionNotToSampleAndStillCounts() throws Exception {
        Map<String, String> out = handle(Map.of("traceparent", "01-" + TRACE + "-" + SPAN + "-00-future"));

        assertThat(out.get("traceparent")).contains(TRACE).endsWith("-00");
        assertThat(rig.deliver().trees("URL")).isEmpty();
        assertThat(rig.ledger.count("URL")).isEqualTo(1);
    }

    @Test
    void continuesTheTraceOfACatClient() throws Exception {
        Map<String, String> out =
                handle(Map.of("_catRootMessageId", "a-1", "_catParentMessageId", "b-2", "_catChildMessageId", "c-3"));

        MessageTree tree = onlyTree();
        assertThat(List.of(tree.rootId(), tree.parentId(), tree.id())).containsExactly("a-1", "b-2", "c-3");
        assertThat(out).containsEntry("_catRootMessageId", "a-1").containsEntry("_catParentMessageId", "c-3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "nonsense",
                "ff-" + TRACE + "-" + SPAN + "-01",
                "00-" + TRACE + "-" + SPAN + "-01-more",
                "00-" + TRACE + "-" + SPAN,
                "00-" + TRACE + "-0000000000000000-00",
                "00-00000000000000000000000000000000-" + SPAN + "-00",
                "00-" + TRACE + "-B7AD6B7169203331-01"
            })
    void beginsANewTraceForAMalformedTraceparent(String value) throws Exception {
        Map<String, String> out = handle(Map.of("traceparent", value, "tracestate", "a=1"));

        assertThat(out.get("traceparent")).doesNotContain(TRACE).endsWith("-01");
        assertThat(out).doesNotContainKey("tracestate");
        assertThat(onlyTree().w3cIds().parentSpanId()).isZero();
    }

    @Test
    void ignoresCatIdsThatCouldNotSafelyGoOutAgain() throws Exception {
        Map<String, String> out =
                handle(Map.of("_catRootMessageId", "a\r\nb: c", "_catChildMessageId", "x".repeat(513)));

        assertThat(out.get("_catRootMessageId")).isEqualTo(onlyTree().id()).startsWith("shop-");
    }

    @Test
    void writesNoHeadersOutsideATransaction() {
        Map<String, String> out = new HashMap<>();
        rig.cat.context().inject(out::put);

        assertThat(out).isEmpty();
    }

    private Map<String, String> handle(Map<String, String> in) {
        Map<String, String> out = new HashMap<>();
        try (Transaction request = rig.cat.entry("URL", "/pay", in::get)) {
            request.context().inject(out::put);
        }
        return out;
    }

    private MessageTree onlyTree() throws InterruptedException {
        List<MessageTree> trees = rig.deliver().trees("URL");
        assertThat(trees).hasSize(1);
        return trees.get(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "X-CAT-ROOT-ID X-CAT-PARENT-ID X-CAT-ID",
                "x-cat-root-id x-cat-parent-id x-cat-id",
                "X-CAT-ROOT-MESSAGE-ID X-CAT-ROOT-PARENT-ID X-CAT-ROOT-CHILD-ID",
                "_catrootmessageid _catparentmessageid _catchildmessageid"
            })
    void readsCatsOtherHeadersAndWritesThoseOfItsFilter(String set) throws Exception {
        String[] names = set.split(" ", -1);
        Map<String, String> out = handle(Map.of(names[0], "a-1", names[1], "b-2", names[2], "c-3"));

        MessageTree tree = onlyTree();
        assertThat(List.of(tree.rootId(), tree.parentId(), tree.id())).containsExactly("a-1", "b-2", "c-3");
        assertThat(out)
                .containsEntry("X-CAT-ROOT-ID", "a-1")
                .containsEntry("X-CAT-PARENT-ID", "c-3")
                .containsEntry("X-CAT-ID", tree.root().children().get(0).data())
                .containsEntry("X-CAT-TRACE-MODE", "true");
    }

    @Test
    void tellsItsOwnDomainAndLearnsItsCallers() throws Exception {
        Map<String, String> out = handle(Map.of("X-CAT-APP", "%E8%AE%A2%E5%8D%95+web"));

        assertThat(out).containsEntry("X-CAT-APP", "shop");
        assertThat(rig.cat.domain()).isEqualTo("shop");
        assertThat(new ClientIdentity("订单 web", "", "").appHeader).isEqualTo("%E8%AE%A2%E5%8D%95+web");
        assertThat(onlyTree().root().detail().getTagsMap()).isEqualTo(Map.of(Tags.PEER, "订单 web"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "+", "%", "%zz", "a%0Ab"})
    void ignoresAMalformedDomain(String value) throws Exception {
        handle(Map.of("X-CAT-APP", value));

        assertThat(onlyTree().root().detail()).isNull();
    }

    @Test
    void givesNoPeerToAnEntryThatWouldThenPassForAnOutgoingCall() throws Exception {
        rig.cat.entry("Job", "import", Map.of("X-CAT-APP", "web")::get).close();

        assertThat(rig.deliver().spans("Job").get(0).detail()).isNull();
    }
}
