package io.catamount.server.internal.flowcontrol;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.csp.sentinel.AsyncEntry;
import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.Tracer;
import com.alibaba.csp.sentinel.context.ContextUtil;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.authority.AuthorityRule;
import com.alibaba.csp.sentinel.slots.block.authority.AuthorityRuleManager;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRuleManager;
import com.alibaba.csp.sentinel.slots.system.SystemRule;
import com.alibaba.csp.sentinel.slots.system.SystemRuleManager;
import com.alibaba.csp.sentinel.util.TimeUtil;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallAdmission;
import io.catamount.common.time.ManualClock;
import io.catamount.server.ClientOnAClock;
import io.catamount.server.TestServer;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.MockedStatic;
import org.mockito.Mockito;

/**
 * The same JSON goes into Sentinel, and through the import and the server into a client. Both then judge one seeded script.
 * Where a rate refuses, its calls come on half seconds, as only there is Sentinel's window a whole second.
 */
@Tag("slow")
class LimitsAgreeWithSentinelTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ManualClock CLOCK = new ManualClock(TestServer.NOW);
    private static final List<String> CALLERS = List.of("", "app", "web", "bot");
    private static TestServer server;

    private final String resource = "call-" + CLOCK.millis();
    private MockedStatic<TimeUtil> theirClock;
    private Catamount cat;

    private record Running(long endMillis, boolean fails, Transaction ours, AsyncEntry theirs) {}

    @BeforeAll
    static void start(@TempDir Path data) {
        System.setProperty(
                "csp.sentinel.log.dir",
                Path.of("target", "sentinel").toAbsolutePath().toString());
        // Its metric log reads the windows on a thread that has the real clock, which empties a bucket.
        System.setProperty("csp.sentinel.metric.flush.interval", "0");
        server = new TestServer(data, TestServer.NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void connect() {
        theirClock = Mockito.mockStatic(
                TimeUtil.class, Mockito.withSettings().stubOnly().defaultAnswer(call -> CLOCK.millis()));
        cat = ClientOnAClock.start(Catamount.builder().domain(resource), server.port(), CLOCK);
    }

    @AfterEach
    void disconnect() {
        cat.close();
        SystemRuleManager.loadRules(List.of());
        theirClock.close();
        CLOCK.advance(Duration.ofMillis(2 * TestServer.MINUTE - CLOCK.millis() % TestServer.MINUTE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        flow      | 500 | 60  | {'count':7}
        flow      | 500 | 60  | {'count':4.5}
        flow      | 70  | 60  | {'count':5,'grade':0}
        flow      | 500 | 200 | {'count':9,'controlBehavior':1,'warmUpPeriodSec':12}
        flow      | 2   | 15  | {'count':200,'controlBehavior':2,'maxQueueingTimeMs':12}
        flow      | 2   | 15  | {'count':600,'controlBehavior':3,'maxQueueingTimeMs':12}
        flow      | 500 | 60  | {'count':3,'limitApp':'app'};{'count':1,'limitApp':'other'}
        degrade   | 130 | 150 | {'grade':0,'count':200,'slowRatioThreshold':0.4,'timeWindow':1}
        degrade   | 130 | 150 | {'grade':1,'count':0.3,'timeWindow':2,'minRequestAmount':8,'statIntervalMs':2000}
        degrade   | 130 | 150 | {'grade':2,'count':4,'timeWindow':1}
        authority | 10  | 10  | {'strategy':1,'limitApp':'bot,ap'}
        param     | 170 | 100 | {'paramIdx':0,'count':2,'burstCount':2,'durationInSec':2,'paramFlowItemList':[{'object':'1','classType':'int','count':6}]}
        param     | 70  | 60  | {'paramIdx':-1,'count':2,'grade':0}
        param     | 4   | 15  | {'paramIdx':0,'count':100,'controlBehavior':2,'maxQueueingTimeMs':5}
        system    | 500 | 60  | {'qps':7}
        system    | 130 | 100 | {'avgRt':160}
        """)
    void decisionsAreTheSame(String kind, int grainMillis, int steps, String rules) throws IOException {
        load(kind, rules, rules);

        assertAgree(grainMillis, steps);
    }

    @Test
    void aWhiteListAgreesButForCallsWithNoCaller() throws IOException {
        String rule = "{'strategy':0,'limitApp':'app,web'}";
        load("authority", rule, rule);
        List<Running> calls =
                CALLERS.stream().map(caller -> enter(caller, 0, false, 0)).toList();
        runUntil(CLOCK.millis(), new ArrayList<>(calls));

        assertThat(calls).map(call -> call.theirs != null).containsExactly(true, true, true, false);
        assertThat(calls).map(call -> call.ours.refusal() == null).containsExactly(false, true, true, false);
    }

    @Test
    void sentinelsMaxThreadAdmitsOneMore() throws IOException {
        load("system", "{'maxThread':3}", "{'maxThread':4}");

        assertAgree(70, 60);
    }

    @Test
    void sentinelAdmitsTwiceTheLimitWithinASecond() throws IOException {
        load("flow", "{'count':1}", "{'count':1}");
        CLOCK.advance(Duration.ofMillis(499));
        Running first = enter("", 0, false, 501);
        CLOCK.advance(Duration.ofMillis(501));
        List<Running> both = List.of(first, enter("", 0, false, 0));
        runUntil(CLOCK.millis(), new ArrayList<>(both));

        assertThat(both)
                .allMatch(call -> call.theirs != null)
                .map(call -> call.ours.refusal() == null)
                .containsExactly(true, false);
    }

    private void load(String kind, String theirs, String ours) throws IOException {
        String json = asJson(kind, theirs);
        switch (kind) {
            case "flow" -> FlowRuleManager.loadRules(List.of(JSON.readValue(json, FlowRule[].class)));
            case "degrade" -> DegradeRuleManager.loadRules(List.of(JSON.readValue(json, DegradeRule[].class)));
            case "authority" -> AuthorityRuleManager.loadRules(List.of(JSON.readValue(json, AuthorityRule[].class)));
            case "param" -> ParamFlowRuleManager.loadRules(List.of(JSON.readValue(json, ParamFlowRule[].class)));
            default -> SystemRuleManager.loadRules(List.of(JSON.readValue(json, SystemRule[].class)));
        }
        JsonNode converted = server.api()
                .call("POST", "/api/v1/limits/sentinel", JSON.writeValueAsString(Map.of("json", asJson(kind, ours))))
                .json();
        server.api()
                .call(
                        "PUT",
                        "/api/v1/limits",
                        JSON.writeValueAsString(Map.of("domain", resource, "rules", converted.path("rules"))));
        Await.until(() -> server.api()
                        .get("/api/v1/limits?domain=" + resource)
                        .at("/instances/0/version")
                        .asInt()
                == 1);
    }

    private String asJson(String kind, String rules) {
        String opening = kind.equals("system") ? "{" : "{'resource':'" + resource + "',";
        return Stream.of(rules.split(";"))
                .map(rule -> opening + rule.substring(1))
                .collect(Collectors.joining(",", "[", "]"))
                .replace('\'', '"');
    }

    private void assertAgree(int grainMillis, int steps) {
        Random random = new Random(steps + grainMillis);
        List<Running> running = new ArrayList<>();
        List<Boolean> admitted = new ArrayList<>();
        for (int step = 0; step < steps; step++) {
            for (int calls = random.nextInt(9); calls > 0; calls--) {
                Running call = enter(
                        CALLERS.get(random.nextInt(CALLERS.size())),
                        random.nextInt(3),
                        random.nextInt(4) == 0,
                        random.nextInt(300));
                assertThat(call.ours.refusal() == null)
                        .as("call %d, in step %d", admitted.size(), step)
                        .isEqualTo(call.theirs != null);
                admitted.add(call.theirs != null);
                running.add(call);
            }
            runUntil(CLOCK.millis() + (long) grainMillis * (random.nextInt(25) == 0 ? 20 : 1), running);
        }
        runUntil(CLOCK.millis() + 1_000, running);
        assertThat(admitted).contains(true, false);
    }

    private Running enter(String caller, int argument, boolean fails, int millis) {
        Transaction ours = cat.transaction("Service", resource).peer(caller).detach();
        CallAdmission.admitAs((Call) ours, resource, argument);
        ContextUtil.enter("script", caller);
        try {
            return new Running(
                    CLOCK.millis() + millis, fails, ours, SphU.asyncEntry(resource, EntryType.IN, 1, argument));
        } catch (BlockException refused) {
            return new Running(CLOCK.millis(), fails, ours, null);
        } finally {
            ContextUtil.exit();
        }
    }

    private static void runUntil(long millis, List<Running> running) {
        running.sort(Comparator.comparingLong(Running::endMillis));
        while (!running.isEmpty() && running.get(0).endMillis <= millis) {
            Running call = running.remove(0);
            CLOCK.advance(Duration.ofMillis(call.endMillis - CLOCK.millis()));
            call.ours.status(call.fails ? "500" : "0").close();
            if (call.theirs != null) {
                Tracer.traceEntry(call.fails ? new IllegalStateException() : null, call.theirs);
                call.theirs.exit();
            }
        }
        CLOCK.advance(Duration.ofMillis(millis - CLOCK.millis()));
    }
}
