package io.catamount.server.internal.alerting;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.server.internal.store.Documents;
import java.util.UUID;

/** Ids follow from what they name, so a minute that is evaluated again after a crash gives the same ones. */
final class Ids {
    private Ids() {}

    static String of(Object... parts) {
        return UUID.nameUUIDFromBytes(
                        Documents.JSON.valueToTree(parts).toString().getBytes(UTF_8))
                .toString();
    }
}
