package io.catamount.alerting.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.store.internal.document.DocumentCollection;
import java.util.UUID;

/** The ids of alerts and notifications. */
public final class AlertIds {
    private static final String STORE_OUTAGE = "store-down-";
    private static final String TEST_MESSAGE = "sender-test-";

    private AlertIds() {}

    /** A hash of the parts, so a minute that is evaluated again after a crash gives the same ids. */
    public static String of(Object... parts) {
        return UUID.nameUUIDFromBytes(
                        DocumentCollection.JSON.valueToTree(parts).toString().getBytes(UTF_8))
                .toString();
    }

    public static String newStoreOutage() {
        return STORE_OUTAGE + UUID.randomUUID();
    }

    public static boolean isStoreOutage(String id) {
        return id.startsWith(STORE_OUTAGE);
    }

    public static String newTestMessage() {
        return TEST_MESSAGE + UUID.randomUUID();
    }

    public static boolean isTestMessage(String id) {
        return id.startsWith(TEST_MESSAGE);
    }
}
