package io.catamount.dubbo.internal;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import java.util.function.Supplier;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.model.ApplicationModel;

/** Records each call that a provider serves as a {@code Service}, in its caller's trace. */
@Activate(group = CommonConstants.PROVIDER, order = DubboCalls.FILTER_ORDER)
public final class ProviderFilter implements Filter {
    private final Supplier<Catamount> instance;

    public ProviderFilter(ApplicationModel application) {
        instance = DubboCalls.instanceOf(application);
    }

    @Override
    public Result invoke(Invoker<?> invoker, Invocation invocation) {
        if (DubboCalls.isDubbosOwn(invoker, invocation)) {
            return invoker.invoke(invocation);
        }
        Catamount cat = instance.get();
        Transaction service = begin(cat, invoker, invocation);
        return DubboCalls.time(
                service, invoker, invocation, reply -> TraceAttachments.writeDomain(reply, cat.domain(), invocation));
    }

    private static Transaction begin(Catamount cat, Invoker<?> invoker, Invocation invocation) {
        return cat.entry("Service", DubboCalls.nameOf(invoker, invocation), invocation::getAttachment)
                .peer(TraceAttachments.callerOf(invocation))
                .host(RpcContext.getServiceContext().getRemoteHost());
    }
}
