package io.catamount.analyzers.internal.live;

/** Answers for the last seconds of one server, or of several. */
public interface LiveSource {
    /** A row for each resource, wherever it was called, for up to {@link LiveView#RESOURCE_SECONDS}. */
    LiveAnswer resources(LiveQuery query);

    /** A row for each entry point, with the calls made under it, for up to {@link LiveView#TREE_SECONDS}. */
    LiveAnswer tree(LiveQuery query);
}
