package io.catamount.server.internal.flowcontrol;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.names.NameFolder;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.schema.LimitRule;
import io.catamount.common.schema.LimitSet;
import io.catamount.common.schema.LimitStatus;
import io.catamount.common.schema.NameFolding;
import io.catamount.common.time.Clock;
import io.catamount.consumer.names.NamePattern;
import io.catamount.consumer.names.NameRules;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends each connected client its domain's limits, the name rules, and its share of the shared limits, and keeps what the
 * client reports back. Safe for any thread.
 */
public final class LimitPusher {
    /** Shares wait this long after a start. Clients reconnect within five seconds, and the first would get the whole limit. */
    private static final long SETTLING_MILLIS = 6_000;
    /** The weight of a client's latest second against all those before. */
    private static final double SMOOTHING = 0.5;

    private static final double MAX_DEMAND = 1e12;
    /** The name patterns and the limits must fit in one frame. */
    private static final int MAX_PATTERN_BYTES = 2 << 20;

    private final LimitRepository repository;
    private final LongFunction<NameRules> names;
    private final PeerServers peers;
    private final Clock clock;
    private final long startedNanos;
    private final Map<Peer, Client> clients = new HashMap<>();
    private final Map<String, List<Client>> byDomain = new HashMap<>();
    private volatile Map<String, PeerInstances> lastPeerInstances = Map.of();
    private NameRules nameRules = NameRules.DEFAULT;
    private NameFolder folding = new NameFolder(NameFolding.getDefaultInstance());

    /** The other servers of a cluster. Asking may wait, and a domain that they have no clients of may be left out. */
    public interface PeerServers {
        Map<String, PeerInstances> instancesOf(Set<String> domains);
    }

    /** Every server lines all instances up in the same order, so that their shares are parts of one split. */
    public record PeerInstances(List<Instance> before, List<Instance> after) {
        static final PeerInstances NONE = new PeerInstances(List.of(), List.of());
    }

    /** A connected client, as the API and the other servers are told of it. */
    @Doc(name = "LimitInstance")
    public record Instance(
            String host,

            @Doc("The version that it says it runs. Null until it has said.") @Nullable
            Long version,

            @Doc("Its part of each shared limit.") Map<String, Double> shares,

            @Doc("The calls a second that each shared rule is offered there.")
            Map<String, Double> demand,

            List<String> openBreakers,

            @Doc("Rules that its client is too old to enforce in full.")
            List<String> skipped,

            @Doc("Whether its client counts the calls that each rule sees.")
            boolean countsSeen) {}

    private static final class Client {
        final Peer peer;
        final Registration registration;
        final Map<String, Double> demand = new HashMap<>();

        @Nullable
        LimitSet sent;

        @Nullable
        LimitStatus status;

        Client(Peer peer, Registration registration) {
            this.peer = peer;
            this.registration = registration;
        }
    }

    LimitPusher(LimitRepository repository, LongFunction<NameRules> names, PeerServers peers, Clock clock) {
        this.names = names;
        this.peers = peers;
        this.repository = repository;
        this.clock = clock;
        startedNanos = clock.nanos();
    }

    void serve(NettyRemotingServer server) {
        server.registerProcessor(BodyTypes.LIMIT_STATUS, this::receiveStatus, null);
        repository.onChange(name -> connectedDomains().stream()
                .filter(domain -> ServiceKey.parse(domain).name().equals(name))
                .forEach(this::push));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Forgetting a client cannot fail.
    public synchronized void welcome(Peer peer, Registration registration) {
        Client client = new Client(peer, registration);
        refreshNameRules();
        if (registration.getTakesLimits() && clients.putIfAbsent(peer, client) == null) {
            byDomain.computeIfAbsent(registration.getDomain(), domain -> new ArrayList<>())
                    .add(client);
            // The others' shares follow at the next tick, so that a thousand arrivals are not a million pushes.
            push(registration.getDomain(), client::equals);
            peer.whenClosed().thenRun(() -> forget(client));
        }
    }

    private synchronized void forget(Client client) {
        clients.remove(client.peer);
        byDomain.computeIfPresent(
                client.registration.getDomain(), (domain, all) -> all.remove(client) && all.isEmpty() ? null : all);
    }

    private synchronized CompletionStage<byte[]> receiveStatus(Peer peer, RpcMessage message)
            throws InvalidProtocolBufferException {
        Client client = clients.get(peer);
        if (client != null && client.sent != null) {
            LimitStatus status = LimitStatus.parseFrom(message.body());
            // Only the names of its own rules are kept, whatever a client sends.
            Set<String> names =
                    client.sent.getRulesList().stream().map(LimitRule::getName).collect(Collectors.toSet());
            client.status = LimitStatus.newBuilder()
                    .setVersion(status.getVersion())
                    .setFoldsNames(status.getFoldsNames())
                    .addAllOpenBreakers(status.getOpenBreakersList().stream()
                            .filter(names::contains)
                            .distinct()
                            .toList())
                    .addAllSkipped(status.getSkippedList().stream()
                            .filter(names::contains)
                            .distinct()
                            .toList())
                    .build();
            status.getDemandMap().forEach((rule, calls) -> {
                if (calls >= 0 && calls <= MAX_DEMAND) {
                    client.demand.merge(rule, calls, (before, now) -> before + SMOOTHING * (now - before));
                }
            });
            client.demand.keySet().retainAll(names);
        }
        return CompletableFuture.completedFuture(new byte[0]);
    }

    /** Call it every second, to pass on changed name settings and to move shares to where the traffic is. */
    void tick() {
        refreshNameRules();
        Set<String> sharing = connectedDomains().stream()
                .filter(domain -> repository.of(ServiceKey.parse(domain).name()).rules().stream()
                        .anyMatch(rule -> rule.shared().orElse(false)))
                .collect(Collectors.toSet());
        lastPeerInstances = sharing.isEmpty() ? Map.of() : peers.instancesOf(sharing);
        sharing.forEach(this::push);
    }

    private synchronized void refreshNameRules() {
        NameRules rules = names.apply(clock.millis());
        if (rules.equals(nameRules)) {
            return;
        }
        nameRules = rules;
        NameFolding.Builder settings = NameFolding.newBuilder()
                .setKeepPaths(!rules.builtIn().contains(NameRules.BuiltIn.PATHS))
                .setKeepSql(!rules.builtIn().contains(NameRules.BuiltIn.SQL));
        int bytes = 0;
        for (NamePattern pattern : rules.patterns()) {
            NameFolding.Pattern next = NameFolding.Pattern.newBuilder()
                    .setType(pattern.type())
                    .setPattern(pattern.name())
                    .build();
            bytes += next.getSerializedSize();
            if (bytes <= MAX_PATTERN_BYTES) {
                settings.addPatterns(next);
            }
        }
        folding = new NameFolder(settings.build());
        connectedDomains().forEach(this::push);
    }

    /** Each is a whole key, while rules are kept by name. */
    private synchronized List<String> connectedDomains() {
        return List.copyOf(byDomain.keySet());
    }

    private void push(String domain) {
        push(domain, any -> true);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A client that misses a push registers again.
    private synchronized void push(String domain, Predicate<Client> to) {
        List<Client> all = List.copyOf(byDomain.getOrDefault(domain, List.of()));
        ServiceKey service = ServiceKey.parse(domain);
        LimitRepository.Version version = repository.of(service.name());
        LimitSet rules = LimitSet.newBuilder()
                .setVersion(version.version())
                .setNames(folding.settings)
                .addAllRules(version.rules().stream()
                        .filter(rule -> rule.appliesTo(service))
                        .map(LimitDefinition::toRule)
                        .toList())
                .build();
        PeerInstances others = lastPeerInstances.getOrDefault(domain, PeerInstances.NONE);
        List<Map<String, Double>> demands = Stream.of(
                        others.before.stream().map(Instance::demand),
                        all.stream().map(client -> client.demand),
                        others.after.stream().map(Instance::demand))
                .flatMap(some -> some)
                .toList();
        Map<String, long[]> shares = new HashMap<>();
        if (Duration.ofNanos(clock.nanos() - startedNanos).toMillis() >= SETTLING_MILLIS) {
            rules.getRulesList().stream()
                    .filter(LimitRule::getShared)
                    .forEach(rule -> shares.put(
                            rule.getName(),
                            LimitShares.split((long) rule.getLimit(), demandsFor(rule.getName(), demands))));
        }
        for (int i = 0; i < all.size(); i++) {
            Client client = all.get(i);
            LimitSet.Builder own = rules.toBuilder();
            for (Map.Entry<String, long[]> share : shares.entrySet()) {
                own.putShares(share.getKey(), (double) share.getValue()[others.before.size() + i]);
            }
            LimitSet set = own.build();
            if (to.test(client) && !Objects.equals(set, client.sent)) {
                client.sent = set;
                client.peer.send(RpcMessage.of(BodyTypes.LIMITS, set.toByteArray()));
            }
        }
    }

    /** An instance that has reported no demand yet counts as average. */
    private static double[] demandsFor(String rule, List<Map<String, Double>> all) {
        double usual = all.stream()
                .flatMap(demand -> Stream.ofNullable(demand.get(rule)))
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(0);
        return all.stream()
                .mapToDouble(demand -> demand.getOrDefault(rule, usual))
                .toArray();
    }

    /** The domain's instances on all servers, by host. */
    List<Instance> instances(String domain) {
        PeerInstances others = peers.instancesOf(Set.of(domain)).getOrDefault(domain, PeerInstances.NONE);
        return Stream.of(others.before, ownInstances(domain), others.after)
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Instance::host))
                .toList();
    }

    /** The domain's instances on this server, in the order of their shares. */
    public synchronized List<Instance> ownInstances(String domain) {
        return byDomain.getOrDefault(domain, List.of()).stream()
                .map(client -> {
                    LimitStatus status = client.status == null ? LimitStatus.getDefaultInstance() : client.status;
                    return new Instance(
                            client.registration.getHost(),
                            client.status == null ? null : status.getVersion(),
                            client.sent == null ? Map.of() : client.sent.getSharesMap(),
                            Map.copyOf(client.demand),
                            status.getOpenBreakersList(),
                            skippedBy(client),
                            status.getFoldsNames());
                })
                .toList();
    }

    /** A client of 0.1.0 does not report the rules that it enforces only in part, so the server works those out. */
    private List<String> skippedBy(Client client) {
        LimitStatus status = client.status;
        if (status == null || client.sent == null) {
            return List.of();
        }
        return client.sent.getRulesList().stream()
                .filter(rule -> status.getSkippedList().contains(rule.getName())
                        || (!status.getFoldsNames()
                                && (rule.getKind() == LimitRule.Kind.ALLOW
                                        || folding.mayMake(rule.getType(), rule.getResource()))))
                .map(LimitRule::getName)
                .toList();
    }
}
