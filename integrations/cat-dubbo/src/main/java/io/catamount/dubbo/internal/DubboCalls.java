package io.catamount.dubbo.internal;

import io.catamount.client.Cat;
import io.catamount.client.Catamount;
import io.catamount.client.Refusal;
import io.catamount.client.Transaction;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.support.RpcUtils;
import org.jspecify.annotations.Nullable;

/** The naming and timing that the filters of consumer and provider share. */
final class DubboCalls {
    /** After Dubbo has turned a generic call into the real one, and before its tokens and limits can refuse it. */
    static final int FILTER_ORDER = -10_000;

    private DubboCalls() {}

    /** The application's own instance, if it has one among its beans, or else the facade's. */
    static Supplier<Catamount> instanceOf(ApplicationModel application) {
        Catamount own = application.getBeanFactory().getBean(Catamount.class);
        return own == null ? Cat::get : () -> own;
    }

    /** Dubbo's own pings and discovery are not recorded: they may come before the application's client is installed. */
    static boolean isDubbosOwn(Invoker<?> invoker, Invocation invocation) {
        return CommonConstants.$ECHO.equals(invocation.getMethodName())
                || serviceOf(invoker).startsWith("org.apache.dubbo.metadata.");
    }

    /** Such as {@code Stock.reserve}. */
    static String nameOf(Invoker<?> invoker, Invocation invocation) {
        String service = serviceOf(invoker);
        int start = Math.max(service.lastIndexOf('.'), service.lastIndexOf('$')) + 1;
        return service.substring(start) + "." + RpcUtils.getMethodName(invocation);
    }

    /** The URL has it even for a generic call, whose Java interface is Dubbo's. */
    private static String serviceOf(Invoker<?> invoker) {
        String service = invoker.getUrl().getServiceInterface();
        return service != null ? service : invoker.getInterface().getName();
    }

    /** Invokes unless flow control refuses, and closes the transaction on whichever thread the outcome arrives. This thread leaves it on return. */
    static Result time(Transaction transaction, Invoker<?> invoker, Invocation invocation, Consumer<Result> onReply) {
        try {
            Refusal refusal = transaction.admit(invocation.getArguments());
            if (refusal != null) {
                transaction.close();
                throw new RpcException(RpcException.LIMIT_EXCEEDED_EXCEPTION, refusal.toString());
            }
            return invoker.invoke(invocation).whenCompleteWithContext((reply, error) -> {
                if (reply != null) {
                    onReply.accept(reply);
                }
                close(transaction, reply == null ? error : reply.getException());
            });
        } catch (Throwable e) {
            close(transaction, e);
            throw e;
        } finally {
            transaction.detach();
        }
    }

    private static void close(Transaction transaction, @Nullable Throwable error) {
        if (error != null) {
            boolean wrapped = error instanceof CompletionException && error.getCause() != null;
            transaction.fail(wrapped ? error.getCause() : error);
        }
        transaction.close();
    }
}
