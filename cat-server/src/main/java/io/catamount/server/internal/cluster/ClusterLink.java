package io.catamount.server.internal.cluster;

import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets any server of a cluster answer any request: it knows the leader, and keeps shared documents current. */
public final class ClusterLink {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterLink.class);
    private static final PeerCall<String, Boolean> REFRESH = PeerCall.quick("refresh", String.class, Boolean.class);

    private final PeerClient peers;
    private final SharedDocuments documents;
    private volatile boolean leader;

    public ClusterLink(PeerClient peers, SharedDocuments documents) {
        this.peers = peers;
        this.documents = documents;
        peers.serve(REFRESH, nothing -> {
            documents.refresh();
            return true;
        });
    }

    public PeerClient peers() {
        return peers;
    }

    /** Takes a text from another server. */
    public interface Receiver {
        void take(String text) throws IOException;
    }

    /** Returns what gives a text to the receivers of all other servers, without the store. */
    public Consumer<String> broadcast(String name, Receiver receiver) {
        PeerCall<String, Boolean> call = PeerCall.quick(name, String.class, Boolean.class);
        peers.serve(call, text -> {
            receiver.take(text);
            return true;
        });
        return text -> peers.askOthers(call, text);
    }

    /** Loads what was changed through other servers. */
    void beforeChange() {
        try {
            documents.refresh();
        } catch (IOException | StoreException e) {
            // Signing in still works, and any other change will fail for the same reason.
            LOG.debug("The shared documents could not be read", e);
        }
    }

    /** Has the other servers load what was changed here, as the caller's next request may go to any of them. */
    void afterChange() {
        if (documents.takeChanged()) {
            peers.askOthers(REFRESH, "");
        }
    }

    /** Whether the leader's services are running here. */
    boolean isLeader() {
        return leader;
    }

    public void setLeader(boolean leader) {
        this.leader = leader;
    }
}
