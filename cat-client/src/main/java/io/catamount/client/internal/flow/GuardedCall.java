package io.catamount.client.internal.flow;

import org.jspecify.annotations.Nullable;

/** A call as flow control sees it. Rules ask only for what they need. */
public interface GuardedCall {
    String type();

    /** Whether it is a request that this process serves, rather than a call inside one. */
    boolean isIncoming();

    /** Whether a rule with no type applies. It was meant for a request, and an outgoing call that an integration guards may have that name too. */
    boolean takesUntypedRules();

    /** The service on whose behalf it runs, or empty. */
    String caller();

    /** The text of one of the arguments, by its index or its name. Null if there is no such argument. */
    @Nullable
    String parameter(@Nullable Object @Nullable [] arguments, String indexOrName);
}
