package io.catamount.dubbo.internal;

import io.catamount.client.Catamount;
import java.util.function.Supplier;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.cluster.filter.ClusterFilter;
import org.apache.dubbo.rpc.model.ApplicationModel;

/** Notes a consumer's place in its trace before a provider is chosen, and records the call if none can be. */
@Activate(group = CommonConstants.CONSUMER)
public final class RequestFilter implements ClusterFilter {
    private final Supplier<Catamount> instance;

    public RequestFilter(ApplicationModel application) {
        instance = DubboCalls.instanceOf(application);
    }

    @Override
    public Result invoke(Invoker<?> invoker, Invocation invocation) {
        if (DubboCalls.isDubbosOwn(invoker, invocation)) {
            return invoker.invoke(invocation);
        }
        Catamount cat = instance.get();
        ConsumerRequest request = new ConsumerRequest(cat.context());
        invocation.put(ConsumerRequest.class, request);
        try {
            return invoker.invoke(invocation);
        } catch (RuntimeException e) {
            if (!request.attempted) {
                cat.transaction("Call", DubboCalls.nameOf(invoker, invocation))
                        .fail(e)
                        .close();
            }
            throw e;
        }
    }
}
