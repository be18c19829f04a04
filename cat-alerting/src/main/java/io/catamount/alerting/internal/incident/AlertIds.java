package io.catamount.alerting.internal.incident;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.store.internal.document.DocumentCollection;
import java.util.UUID;

/** Ids follow from what they name, so a minute that is evaluated again after a crash gives the same ones. */
public final class AlertIds {
    private AlertIds() {}

    public static String of(Object... parts) {
        return UUID.nameUUIDFromBytes(
                        DocumentCollection.JSON.valueToTree(parts).toString().getBytes(UTF_8))
                .toString();
    }
}
