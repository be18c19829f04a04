package io.catamount.alerting.internal.sender;

import java.util.UUID;

/**
 * A sender's revisions. They are random, as a hash of the settings would either miss a new secret or help to guess one.
 *
 * @param whole changes with every edit
 * @param ofSecrets changes when a secret does, which an editor could not see otherwise
 */
public record SenderRevision(String whole, String ofSecrets) {
    static final SenderRevision FIRST = new SenderRevision("0", "0");

    static SenderRevision parse(String stored) {
        String[] parts = stored.split(" ", -1);
        return parts.length == 2 ? new SenderRevision(parts[0], parts[1]) : FIRST;
    }

    SenderRevision next(boolean secretsChanged) {
        String random = UUID.randomUUID().toString();
        return new SenderRevision(random, secretsChanged ? random : ofSecrets);
    }

    String toStored() {
        return whole + " " + ofSecrets;
    }
}
