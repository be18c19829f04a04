package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.backup.StoreCopy;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cluster's servers. Kafka's consumer group says who is in it and who leads, and the store where each is. While either
 * is down, its last answer is used. Safe for any thread.
 */
public final class ClusterMembership {
    static final String CLUSTER = "cluster";

    private static final Logger LOG = LoggerFactory.getLogger(ClusterMembership.class);

    /** A server that has missed so many beats is not waited for, although the group may not have noticed yet. */
    private static final int QUIET_POLLS = 8;

    private record Heard(ClusterMember member, int pollsSince) {}

    private final KafkaTopic topic;
    private final Store store;
    private final NodeClaim self;
    private final String secret;
    private volatile Map<Integer, Heard> heard = Map.of();
    private volatile Set<String> group = Set.of();
    private volatile String leader = "";

    public ClusterMembership(KafkaTopic topic, Store store, NodeClaim self) {
        this.topic = topic;
        this.store = store;
        this.self = self;
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        store.writeIf(
                new Document(CLUSTER, "secret", null),
                new Document(CLUSTER, "secret", HexFormat.of().formatHex(random)));
        secret = requireNonNull(store.list(CLUSTER).get("secret"));
    }

    /** The secret with which servers authenticate to each other. */
    public String secret() {
        return secret;
    }

    public ClusterMember self() {
        return self.member();
    }

    /** Call it every second, on a thread of its own. */
    public void pollKafka() {
        try {
            Map<String, Set<Integer>> members = topic.members();
            group = members.keySet();
            members.forEach((clientId, partitions) -> {
                if (partitions.contains(Leadership.PARTITION)) {
                    leader = clientId;
                }
            });
        } catch (IOException e) {
            LOG.debug("Keeping the last list of servers", e);
        }
    }

    /** Call it every beat, on a thread of its own. */
    public synchronized void pollStore() {
        Map<Integer, Heard> now = new HashMap<>();
        store.list(StoreCopy.SERVERS).forEach((key, document) -> {
            ClusterMember member = NodeClaim.parse(document);
            Heard before = heard.get(member.node());
            if (!key.equals(NodeClaim.ALONE)) {
                now.put(
                        member.node(),
                        new Heard(member, before != null && before.member.equals(member) ? before.pollsSince + 1 : 0));
            }
        });
        heard = now;
    }

    /** The others that are worth asking, by node. One that has only just started is, as it may be in the group by now. */
    public List<ClusterMember> others() {
        return select(one -> one.pollsSince < QUIET_POLLS && (isInGroup(one) || one.pollsSince <= 1));
    }

    /** The servers that have fallen silent without stopping cleanly. */
    public List<ClusterMember> lost() {
        return select(one -> one.pollsSince >= QUIET_POLLS);
    }

    /** Removes a lost server from the store. False if it has been heard since. Should it wake later, it registers again. */
    synchronized boolean remove(ClusterMember lost) {
        String key = Integer.toString(lost.node());
        String stored = store.list(StoreCopy.SERVERS).get(key);
        if (stored != null
                && !(NodeClaim.parse(stored).equals(lost)
                        && store.writeIf(
                                new Document(StoreCopy.SERVERS, key, stored),
                                new Document(StoreCopy.SERVERS, key, null)))) {
            return false;
        }
        Map<Integer, Heard> rest = new HashMap<>(heard);
        rest.remove(lost.node());
        heard = rest;
        return true;
    }

    /** Whether it is this server, or another that has not stopped cleanly. */
    boolean knows(int node) {
        return node == self().node() || heard.containsKey(node);
    }

    /** Where clients should send. */
    public List<String> clientAddresses() {
        Stream<ClusterMember> self = this.self.isDraining() ? Stream.empty() : Stream.of(self());
        return Stream.concat(
                        self,
                        select(one -> one.pollsSince < QUIET_POLLS && isInGroup(one) && !one.member.draining())
                                .stream())
                .flatMap(member -> member.clientAddresses().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** The leader, if it is another. */
    public Optional<ClusterMember> otherLeader() {
        return others().stream()
                .filter(member -> member.clientId().equals(leader))
                .findFirst();
    }

    private boolean isInGroup(Heard one) {
        return group.contains(one.member.clientId());
    }

    private List<ClusterMember> select(Predicate<Heard> condition) {
        return heard.values().stream()
                .filter(condition)
                .map(Heard::member)
                .filter(member -> member.node() != self().node())
                .sorted(Comparator.comparingInt(ClusterMember::node))
                .toList();
    }
}
