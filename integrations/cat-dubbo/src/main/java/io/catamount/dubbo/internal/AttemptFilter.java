package io.catamount.dubbo.internal;

import io.catamount.client.Catamount;
import io.catamount.client.TraceContext;
import io.catamount.client.Transaction;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.jspecify.annotations.Nullable;

/** Records each attempt on a provider as a {@code Call}, so that a consumer counts what its providers count. */
@Activate(group = CommonConstants.CONSUMER, order = DubboCalls.FILTER_ORDER)
public final class AttemptFilter implements Filter {
    private static final int MAX_ADDRESSES = 4_096;

    private final Supplier<Catamount> instance;

    /** The domain that each address last reported, so that a call without a reply stays on the same edge of the service map. */
    private final Map<String, String> domains = new ConcurrentHashMap<>();

    public AttemptFilter(ApplicationModel application) {
        instance = DubboCalls.instanceOf(application);
    }

    @Override
    public Result invoke(Invoker<?> invoker, Invocation invocation) {
        if (DubboCalls.isDubbosOwn(invoker, invocation)) {
            return invoker.invoke(invocation);
        }
        URL url = invoker.getUrl();
        String address = url.getAddress();
        Transaction call =
                begin(invoker, invocation).peer(url.getRemoteApplication()).peer(domains.get(address));
        TraceAttachments.write(call.context(), url.getApplication(), invocation);
        // Only now, since a provider is one of the company's own services whatever its address looks like.
        call.host(address);
        return DubboCalls.time(
                call,
                invoker,
                invocation,
                reply -> learn(call, address, TraceAttachments.takeDomain(reply, url.getApplication())));
    }

    private Transaction begin(Invoker<?> invoker, Invocation invocation) {
        Catamount cat = instance.get();
        ConsumerRequest request = (ConsumerRequest) invocation.get(ConsumerRequest.class);
        if (request != null) {
            request.attempted = true;
        }
        try (TraceContext.Scope scope = (request != null ? request.context : cat.context()).makeCurrent()) {
            return cat.transaction("Call", DubboCalls.nameOf(invoker, invocation));
        }
    }

    private void learn(Transaction call, String address, @Nullable String domain) {
        if (domain != null && !domain.equals(domains.get(address))) {
            if (domains.size() >= MAX_ADDRESSES) {
                domains.clear();
            }
            domains.put(address, domain);
        }
        call.peer(domain);
    }
}
