package io.catamount.server.internal.ingest;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.store.Store;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RemotingException;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.Registration;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.outages.RestartOutageDetector;
import io.catamount.store.internal.document.DocumentCollection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Marks the minutes whose calls a V1 client may not have sent before it closed. A connected client sends a notice of them.
 * One that the server's stop cut off is marked if it does not come back. Safe for any thread.
 */
final class ClosedClients {
    private static final String KEY = "awaited-clients";

    /** Clients try again every five seconds. */
    private static final long RETURN_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Notices come during back-pressure, so they have this bound in its place. */
    private static final int MAX_WAITING_NOTICES = 2_000;

    private record Client(String domain, String host) {}

    /** A client, and when the server cut it off. */
    private record Awaited(Client client, long sinceMillis) {}

    private final MessageConsumer consumer;
    private final Store store;
    private final OutageHistory outages;
    private final Clock clock;
    private final Map<Peer, Client> connected = new ConcurrentHashMap<>();
    private final Queue<Awaited> awaited = new ConcurrentLinkedQueue<>();
    private final Semaphore waitingNotices = new Semaphore(MAX_WAITING_NOTICES);
    private final long startedMillis;
    private final long startedNanos;
    private boolean stored;
    private boolean stopped;

    ClosedClients(MessageConsumer consumer, Store store, OutageHistory outages, Clock clock) throws IOException {
        this.consumer = consumer;
        this.store = store;
        this.outages = outages;
        this.clock = clock;
        startedMillis = clock.millis();
        startedNanos = clock.nanos();
        String left = store.list(RestartOutageDetector.COLLECTION).get(KEY);
        stored = left != null;
        if (left != null) {
            awaited.addAll(List.of(DocumentCollection.JSON.readValue(left, Awaited[].class)));
        }
    }

    void serve(NettyRemotingServer server) {
        server.registerProcessor(BodyTypes.UNSENT, this::takeNotice, null);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Forgetting a client cannot fail.
    void register(Peer peer, Registration registration) {
        Client client =
                new Client(KeyLength.shorten(registration.getDomain()), KeyLength.shorten(registration.getHost()));
        if (connected.putIfAbsent(peer, client) == null) {
            peer.whenClosed().thenRun(() -> connected.remove(peer));
            // Only one, as a host may run several.
            awaited.stream()
                    .filter(one -> one.client.equals(client))
                    .findFirst()
                    .ifPresent(awaited::remove);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The client does not stay to hear that it is durable.
    private CompletionStage<byte[]> takeNotice(Peer peer, RpcMessage message) throws InvalidProtocolBufferException {
        Client client = connected.remove(peer);
        if (client == null) {
            throw new RemotingException(RemotingException.Code.UNAUTHORIZED, "register first, and send one notice");
        }
        ClientDrop unsent = ClientDrop.parseFrom(message.body());
        Block block = new BlockBuilder()
                .addClientDrop(ClientDrop.newBuilder()
                        .setDomain(client.domain)
                        .setHost(client.host)
                        .setCalls(unsent.getCalls())
                        .setFromMillis(unsent.getFromMillis())
                        .setToMillis(unsent.getToMillis())
                        .build())
                .seal();
        block.check();
        if (!waitingNotices.tryAcquire()) {
            throw new RemotingException(RemotingException.Code.BUSY, "the server cannot take more just now");
        }
        consumer.consume(block).whenComplete((durable, failure) -> waitingNotices.release());
        return CompletableFuture.completedFuture(new byte[0]);
    }

    /** Call it every few seconds on a single server. A cluster's clients move to another server. */
    synchronized void markAbsent() {
        if (stored && !stopped && clock.nanos() - startedNanos >= RETURN_NANOS) {
            for (Awaited gone; (gone = awaited.poll()) != null; ) {
                outages.add(OutageHistory.Kind.CLIENT_GONE, gone.sinceMillis, startedMillis, gone.client.domain);
            }
            outages.save();
            store.delete(RestartOutageDetector.COLLECTION, KEY);
            stored = false;
        }
    }

    /** Saves who is connected. Call it on a single server before its connections close. */
    synchronized void stop() throws IOException {
        stopped = true;
        List<Awaited> all = new ArrayList<>(awaited);
        connected.values().forEach(client -> all.add(new Awaited(client, clock.millis())));
        if (stored || !all.isEmpty()) {
            store.put(RestartOutageDetector.COLLECTION, KEY, DocumentCollection.JSON.writeValueAsString(all));
        }
    }
}
