package io.catamount.dubbo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.client.Cat;
import io.catamount.client.Limit;
import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.client.Transaction;
import io.catamount.testkit.Await;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.service.EchoService;
import org.apache.dubbo.rpc.service.GenericService;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Both ends record through the facade, into one recorder whose domain is {@code test}. */
@ParameterizedClass
@ValueSource(strings = {"dubbo", "tri"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DubboTest {
    private final Application consumer = new Application("shop-app", null);
    private final Application provider = new Application("stock-app", null);
    private final ScriptedStock shelf = new ScriptedStock();

    @Parameter
    String protocol;

    private String url;
    private Stock stock;
    private Recorder recorder;

    @BeforeParameterizedClassInvocation
    void connect() {
        url = provider.export(protocol, shelf, service -> {});
        stock = consumer.refer(url);
    }

    @BeforeEach
    void record() {
        recorder = new Recorder();
        Cat.install(recorder.catamount());
        shelf.now = item -> item;
        // A thread that completes a provider's future is left with that call's attachments.
        RpcContext.removeServerAttachment();
    }

    @AfterAll
    void stop() {
        consumer.close();
        provider.close();
    }

    @Test
    void bothEndsAreInTheRequestsTraceAndKnowEachOther() {
        shelf.now = item -> {
            Cat.transaction("SQL", "stock.update").close();
            return "one " + item;
        };
        try (Transaction request = Cat.transaction("URL", "/pay")) {
            assertThat(stock.reserve("hat")).isEqualTo("one hat");
            Cat.transaction("Step", "next").close();
            assertThat(recorder.calls()).map(RecordedCall::rootTraceId).containsOnly(request.traceId());
        }

        assertThat(transactions())
                .containsExactly(
                        "URL /pay",
                        "Call Stock.reserve in /pay",
                        "Service Stock.reserve",
                        "SQL stock.update in Stock.reserve",
                        "Step next in /pay");
        assertThat(only("Call").peer()).isEqualTo("test");
        assertThat(only("Call").host()).isEqualTo(url.substring(url.lastIndexOf('/') + 1));
        assertThat(only("Service").peer()).isEqualTo("test");
        assertThat(only("Service").host()).isEqualTo("127.0.0.1");
        assertThat(recorder.calls()).noneMatch(call -> call.data().contains("hat"));
    }

    @Test
    void anExceptionFailsBothEndsAndReachesTheCaller() {
        shelf.now = item -> {
            throw new IllegalStateException("sold out");
        };

        assertThatThrownBy(() -> stock.reserve("hat"))
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("sold out");
        assertThat(transactions())
                .containsExactly(
                        "Call Stock.reserve (java.lang.IllegalStateException)",
                        "Service Stock.reserve (java.lang.IllegalStateException)");
    }

    @Test
    void anAsynchronousCallLastsUntilItsOutcomeAndHoldsNoThread() {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        shelf.later = item -> outcome.thenApply(String::trim);
        CompletableFuture<String> reply = stock.reserveLater("hat");
        Await.until(() -> outcome.getNumberOfDependents() > 0);
        Cat.transaction("Step", "meanwhile").close();
        assertThat(transactions()).containsExactly("Step meanwhile");

        outcome.completeExceptionally(new IllegalStateException("sold out"));

        assertThatThrownBy(reply::join).hasRootCauseMessage("sold out");
        assertThat(transactions())
                .containsExactlyInAnyOrder(
                        "Step meanwhile",
                        "Call Stock.reserveLater (java.lang.IllegalStateException)",
                        "Service Stock.reserveLater (java.lang.IllegalStateException)");
    }

    @Test
    void eachAttemptThatNoServiceAnswersIsAFailedCallToTheOneLastSeenThere() {
        stock.reserve("hat");
        record();
        GenericService absent = consumer.refer(url, reference -> {
            reference.setInterface("example.Absent");
            reference.setGeneric("true");
            reference.setRetries(1);
        });

        assertThatThrownBy(() -> absent.$invoke("find", new String[0], new Object[0]))
                .isInstanceOf(RpcException.class);
        // Dubbo does not retry this refusal over Triple.
        assertThat(ofType("Call"))
                .hasSize(protocol.equals("tri") ? 1 : 2)
                .allMatch(call -> call.failed() && call.peer().equals("test"));
    }

    @Test
    void aCallThatFailsBeforeAnyAttemptIsAFailedCall() {
        AtomicReference<ReferenceConfig<Stock>> reference = new AtomicReference<>();
        Stock gone = consumer.refer(url, reference::set);
        reference.get().destroy();

        assertThatThrownBy(() -> gone.reserve("hat")).isInstanceOf(RpcException.class);
        assertThat(only("Call").host()).isEmpty();
        assertThat(transactions()).containsExactly("Call Stock.reserve (org.apache.dubbo.rpc.RpcException)");
    }

    @Test
    void anAttemptOnDubbosOwnThreadStaysInTheTrace() {
        Stock forking = consumer.refer(url + ";" + url + "?weight=1", reference -> reference.setCluster("forking"));
        try (Transaction request = Cat.transaction("URL", "/pay")) {
            forking.reserve("hat");
        }

        assertThat(Await.until(() -> ofType("Call"), calls -> calls.size() == 2))
                .allMatch(call -> call.parent().name().equals("/pay"));
    }

    @Test
    void aGenericCallHasTheRealMethodsNameAndAPingIsNoCall() {
        GenericService generic = consumer.refer(url, reference -> reference.setGeneric("true"));

        assertThat(((EchoService) stock).$echo("ping")).isEqualTo("ping");
        assertThat(generic.$invoke("reserve", new String[] {"java.lang.String"}, new Object[] {"hat"}))
                .isEqualTo("hat");
        assertThat(transactions()).containsExactly("Call Stock.reserve", "Service Stock.reserve");
    }

    @Test
    void aConsumerWithoutTheFilterGoesByItsNameInDubbo() {
        Stock plain = consumer.refer(url, reference -> reference.setFilter("-catamount-consumer"));

        plain.reserve("hat");

        assertThat(transactions()).containsExactly("Service Stock.reserve");
        assertThat(only("Service").peer()).isEqualTo("shop-app");
    }

    @Test
    void eitherEndEnforcesItsRulesOnEachValueOfAnArgument() {
        Stock once = consumer.refer(url, reference -> reference.setRetries(0));
        for (String type : List.of("Service", "Call")) {
            record();
            Cat.get()
                    .limit(Limit.rate("hats", 100)
                            .on(type, "Stock.reserve")
                            .forEachValueOf("0")
                            .except("hat", 0));

            assertThat(once.reserve("cap")).isEqualTo("cap");
            assertThatThrownBy(() -> once.reserve("hat")).hasMessageContaining("Refused by the rule \"hats\"");
            assertThat(ofType(type))
                    .map(call -> call.blocked() + " " + call.failed())
                    .containsExactly("false false", "true false");
        }
    }

    private List<String> transactions() {
        return recorder.calls().stream()
                .filter(RecordedCall::isTransaction)
                .map(call -> call
                        + (call.parent() == null ? "" : " in " + call.parent().name()))
                .toList();
    }

    private List<RecordedCall> ofType(String type) {
        return recorder.calls().stream()
                .filter(call -> call.type().equals(type))
                .toList();
    }

    private RecordedCall only(String type) {
        assertThat(ofType(type)).hasSize(1);
        return ofType(type).get(0);
    }
}
