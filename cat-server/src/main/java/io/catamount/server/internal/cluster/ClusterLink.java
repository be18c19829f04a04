package io.catamount.server.internal.cluster;

/** What the routes of one server of a cluster need of the rest. */
public interface ClusterLink {
    PeerClient peers();

    /** Takes in what was changed through other servers. */
    void beforeChange();

    /** Has the others take in what was changed here, as the caller's next request may go to any of them. */
    void afterChange();

    /** Whether the leader's services are running here. */
    boolean isLeader();
}
