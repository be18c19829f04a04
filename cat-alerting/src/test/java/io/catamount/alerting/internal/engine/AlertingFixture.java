package io.catamount.alerting.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.catamount.alerting.internal.incident.Incident;
import io.catamount.alerting.internal.notification.Silence;
import io.catamount.alerting.internal.rule.AlertDefinitions;
import io.catamount.alerting.internal.rule.AlertRoute;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.Slo;
import io.catamount.alerting.internal.sender.ConsoleUrl;
import io.catamount.alerting.internal.sender.SecretKeys;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.alerting.internal.sender.types.NamedSender;
import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.analyzers.internal.diagnosis.Diagnoser;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.message.MessageTree;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.time.Clock;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.engine.ReportEngine;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.engine.LocalEngine;
import io.catamount.consumer.internal.scan.LocalScanner;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Store;
import io.catamount.remoting.codec.MessageCodec;
import io.catamount.remoting.codec.NativeMessageCodec;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.store.internal.document.DocumentCollection;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Alerting over a real report engine. Minutes pass, and are evaluated, when the test says so. */
final class AlertingFixture implements AutoCloseable {
    static final long MINUTE = 60_000;
    static final long HOUR = 60 * MINUTE;
    static final long NOW = Instant.parse("2026-03-10T10:30:00Z").toEpochMilli();

    private static final YAMLMapper YAML = new YAMLMapper();

    final ManualClock clock = new ManualClock(NOW);
    final Sender shop = new Sender("shop");
    Teams teams = Teams.NONE;
    AlertingService service;
    ServiceReports reports;

    /** The start of the minute that is being filled. */
    long minute = NOW;

    /** Ranges that reach past this are not counted yet. */
    long countedUntilMillis = Long.MAX_VALUE;

    volatile Runnable duringQuery = () -> {};

    private final Path directory;
    private final Store store = new MemoryStore();
    private final Map<String, List<Notification>> received = new ConcurrentHashMap<>();
    private final NativeMessageCodec codec = new NativeMessageCodec();
    private final BlockBuilder block = new BlockBuilder();
    private ReportEngine reportEngine;

    /** A section that is there replaces all of its kind. */
    private record Sections(
            Optional<List<AlertRule>> rules, Optional<List<Slo>> slos, Optional<List<AlertRoute>> routes) {}

    /** Keeps what each of its senders is sent. */
    private final class Inbox implements SenderType {
        @Override
        public String name() {
            return "inbox";
        }

        @Override
        public List<Setting> settings() {
            return List.of();
        }

        @Override
        public NamedSender create(String name, Map<String, String> settings) {
            return new NamedSender(name, receivedBy(name)::add);
        }
    }

    AlertingFixture(Path directory) throws IOException {
        this.directory = directory;
        start();
    }

    private void start() throws IOException {
        reportEngine = new ReportEngine(
                directory, 1L << 30, store, BuiltInAnalyzers.all(millis -> SlowThresholds.DEFAULT), clock);
        CaveatSource none = (analyzer, domain, from, to) -> List.of();
        CaveatSource lag = (analyzer, domain, from, to) -> {
            duringQuery.run();
            return to > countedUntilMillis ? List.of(new Caveat(Caveat.Reason.LAGGING, "Counting lags.")) : List.of();
        };
        reports = new ServiceReports(new AnswerCaveats(reportEngine.reports(), lag, none), "", () -> Teams.NONE, clock);
        SenderRegistry senders = new SenderRegistry(
                store, List.of(new Inbox()), new ConsoleUrl(store, "", true), new SecretKeys(List.of("key")), clock);
        service = new AlertingService(
                store,
                senders,
                reports,
                new Diagnoser(scannerOf(reportEngine, clock), reports, MemoryPlan.ofThisJvm(), clock),
                () -> teams,
                () -> Map.of("diskFreeMb", 1_000.0),
                "http://cat.example/",
                clock.millis(),
                clock);
        service.engine.tick();
    }

    void restartAfter(Duration downtime) throws IOException {
        close();
        clock.advance(downtime);
        start();
    }

    /** The definitions in force, with these sections in place of theirs. */
    AlertDefinitions edited(String yaml) throws IOException {
        Sections given = DocumentCollection.JSON.treeToValue(YAML.readTree(yaml), Sections.class);
        AlertDefinitions old = service.rules.current();
        return new AlertDefinitions(
                given.rules.orElse(old.rules()), given.slos.orElse(old.slos()), given.routes.orElse(old.routes()));
    }

    void define(String yaml) throws IOException {
        service.engine.redefine(edited(yaml), Map.of());
        service.engine.tick();
    }

    /** Makes "Checkout" the only rule. */
    void rule(String fields, String... conditions) throws IOException {
        define("rules: [{name: Checkout, " + fields + ", conditions: [" + String.join(", ", conditions) + "]}]");
    }

    void requestRule(String... conditions) throws IOException {
        rule("source: requests, domain: shop", conditions);
    }

    void addSender(String name) {
        service.senders.save(new SenderConfig(name, "inbox", Map.of()));
    }

    void silence(String rule, String domain, Map<String, String> labels, long toMillis) {
        service.silences.add(
                new Silence(UUID.randomUUID().toString(), rule, domain, labels, clock.millis(), toMillis, "", "ana"));
    }

    /** Adds the tree of an NT1 frame. */
    void add(byte[] frame) {
        codec.decode(frame, Integer.BYTES + MessageCodec.MAGIC_BYTES, frame.length, clock.millis(), block.writer());
        block.writer().commit();
        if (block.isFull()) {
            deliver();
        }
    }

    void add(MessageTree tree) {
        if (block.add(tree).isFull()) {
            deliver();
        }
    }

    /** Has the shop's client say that it dropped a call in the minute that is being filled. */
    void addClientDrop() {
        block.addClientDrop(ClientDrop.newBuilder()
                .setDomain("shop")
                .setCalls(1)
                .setFromMillis(minute)
                .setToMillis(minute + 1)
                .build());
    }

    /** Fills a minute with so many requests, of which so many fail, and moves on to the next. */
    AlertingFixture requests(int count, int failures) {
        return requests(count, failures, 10);
    }

    AlertingFixture requests(int count, int failures, long millis) {
        for (int i = 0; i < count; i++) {
            add(shop.binary(
                    Call.transaction("URL", "/pay", minute + i, millis * 1_000).status(i < failures ? "500" : "0")));
        }
        return skip(1);
    }

    AlertingFixture times(int minutes, Consumer<AlertingFixture> each) {
        IntStream.range(0, minutes).forEach(one -> each.accept(this));
        return this;
    }

    AlertingFixture skip(int minutes) {
        minute += minutes * MINUTE;
        return this;
    }

    /** Has what was added counted. It may be dated at most an hour ahead of the clock. */
    void deliver() {
        if (!block.isEmpty()) {
            reportEngine.consume(block.seal()).orTimeout(1, TimeUnit.MINUTES).join();
            Await.until(() -> reportEngine.pendingTrees() == 0);
        }
    }

    /** Has every minute so far counted and evaluated, and returns what is firing. */
    List<Incident> evaluate() {
        deliver();
        clock.advance(Duration.ofMillis(Math.max(0, minute + AlertEngine.DELAY_MILLIS - clock.millis())));
        service.engine.tick();
        assertThat(service.engine.snapshot().evaluatedUntilMillis()).isEqualTo(minute);
        return service.engine.snapshot().firing();
    }

    /** Evaluates, and returns "firing" or "pending" for each alert. */
    List<String> states() {
        return Stream.concat(
                        evaluate().stream()
                                .map(incident -> incident.alert().status().label()),
                        service.engine.snapshot().pending().stream().map(pending -> "pending"))
                .toList();
    }

    /** The alerts that have ended, the latest first. */
    List<Alert> history() {
        return service.archive.latestFirst().stream().map(Incident::alert).toList();
    }

    /** The alerts of a rule that have ended or are firing. */
    List<Alert> alertsOf(String rule) {
        return Stream.concat(history().stream(), evaluate().stream().map(Incident::alert))
                .filter(alert -> alert.rule().equals(rule))
                .toList();
    }

    Incident latest(Incident incident) {
        return service.find(incident.alert().id()).orElseThrow();
    }

    /** An incident's history so far, as in "fired", "sent ops". */
    List<String> story(Incident incident) {
        return latest(incident).events().stream()
                .map(event -> event.kind() + (event.notification() == null ? "" : " " + event.text()))
                .toList();
    }

    /** Over the day that ends with the last evaluated minute. */
    List<BackTest.Firing> backTest(AlertRule rule, long firstRecordMillis) {
        return new BackTest(rule, minute - 24 * HOUR, minute)
                .run(reports, firstRecordMillis, clock)
                .firings();
    }

    List<Notification> receivedBy(String sender) {
        return received.computeIfAbsent(sender, absent -> new CopyOnWriteArrayList<>());
    }

    List<Notification> awaitReceived(String sender, int count) {
        return Await.until(() -> List.copyOf(receivedBy(sender)), all -> all.size() >= count);
    }

    @Override
    public void close() throws IOException {
        service.senders.close();
        reportEngine.close();
    }

    /** The library's engine has no scans of its own, so they are run over its log. */
    private static LogScanner scannerOf(ReportEngine engine, Clock clock) {
        LocalEngine local = (LocalEngine) ReflectionSupport.tryToReadFieldValue(
                        ReflectionSupport.findFields(
                                        ReportEngine.class,
                                        field -> field.getType() == LocalEngine.class,
                                        HierarchyTraversalMode.TOP_DOWN)
                                .get(0),
                        engine)
                .toOptional()
                .orElseThrow();
        return new LocalScanner(local.traces().logs(), millis -> NameRules.DEFAULT, () -> true, 2, clock);
    }
}
