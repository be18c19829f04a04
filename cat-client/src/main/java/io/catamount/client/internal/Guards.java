package io.catamount.client.internal;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import org.jspecify.annotations.Nullable;

/** What the integrations need of flow control beyond {@link Transaction#admit}. This is no API. */
public interface Guards {
    Guards INSTANCE = Hidden.create(Guards.class, "Admission");

    /** As {@link Transaction#admit}, for an event loop. Returns the nanoseconds by which the caller must put the call off. */
    long admitWithoutWaiting(Transaction call, @Nullable Object... arguments);

    /** The resource with rules that a request's path belongs to: itself, or else the closest template. Null if none. */
    @Nullable
    String resourceOf(Catamount cat, String path);
}
