package io.catamount.dubbo.internal;

import io.catamount.client.TraceContext;

/** One call as the consumer's code made it. Dubbo may turn it into no attempt or several, on any thread. */
final class ConsumerRequest {
    final TraceContext context;
    volatile boolean attempted;

    ConsumerRequest(TraceContext context) {
        this.context = context;
    }
}
