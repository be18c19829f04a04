package io.catamount.alerting.internal.sender;

import io.catamount.server.dispatch.BacklogState;
import java.util.List;

/** A sender as it may be shown: its config has no secrets, and only their names are given. */
public record SenderStatus(
        SenderConfig config, SenderRevision revision, List<String> secretsSet, BacklogState backlog) {}
