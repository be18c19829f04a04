package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.client.internal.peer.AppHeader;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.micrometer.core.instrument.binder.grpc.GrpcClientObservationContext;
import io.micrometer.core.instrument.binder.grpc.GrpcServerObservationContext;
import io.micrometer.core.instrument.binder.grpc.ObservationGrpcClientInterceptor;
import io.micrometer.core.instrument.binder.grpc.ObservationGrpcServerInterceptor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Has a gRPC server tell its name to callers that tell theirs, for the service map, and a client obey flow control. An observation can do
 * neither, so this rides on the interceptors that make the observations, which every gRPC starter installs.
 */
final class GrpcCalls implements BeanPostProcessor {
    private static final Metadata.Key<String> APP = Metadata.Key.of(AppHeader.NAME, Metadata.ASCII_STRING_MARSHALLER);

    private final Supplier<Catamount> cat;

    GrpcCalls(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    /** The observation gets this as its name only when it stops, which is too late for a rule. */
    static String methodOf(Observation.Context context) {
        return context instanceof GrpcClientObservationContext call
                ? call.getFullMethodName()
                : context instanceof GrpcServerObservationContext served
                        ? served.getFullMethodName()
                        : String.valueOf(context.getName());
    }

    static @Nullable String calleeOf(Observation.Context context) {
        Metadata trailers = context instanceof GrpcClientObservationContext call ? call.getTrailers() : null;
        return trailers == null ? null : AppHeader.decode(trailers.get(APP));
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof ObservationGrpcServerInterceptor observer
                ? new Naming(observer, cat)
                : bean instanceof ObservationGrpcClientInterceptor observer ? new Refusing(observer, cat) : bean;
    }

    /** Throws for a refused call once its observation has started, since the interceptor stops even one that failed to start. */
    private static final class Refusing extends ObservationGrpcClientInterceptor {
        private final ObservationGrpcClientInterceptor observer;
        private final Supplier<Catamount> cat;

        Refusing(ObservationGrpcClientInterceptor observer, Supplier<Catamount> cat) {
            super(ObservationRegistry.NOOP);
            this.observer = observer;
            this.cat = cat;
        }

        @Override
        public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
            return observer.interceptCall(method, options, ClientInterceptors.intercept(next, new ClientInterceptor() {
                @Override
                public <R, S> ClientCall<R, S> interceptCall(
                        MethodDescriptor<R, S> same, CallOptions given, Channel channel) {
                    return new ForwardingClientCall.SimpleForwardingClientCall<>(channel.newCall(same, given)) {
                        @Override
                        public void start(Listener<S> listener, Metadata headers) {
                            Optional.ofNullable(RawCalls.current(cat.get())).ifPresent(MethodCalls::throwIfRefused);
                            super.start(listener, headers);
                        }
                    };
                }
            }));
        }
    }

    private static final class Naming extends ObservationGrpcServerInterceptor {
        private final ObservationGrpcServerInterceptor observer;
        private final Supplier<Catamount> cat;

        Naming(ObservationGrpcServerInterceptor observer, Supplier<Catamount> cat) {
            super(ObservationRegistry.NOOP);
            this.observer = observer;
            this.cat = cat;
        }

        @Override
        public <Q, A> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            ServerCall<Q, A> named = new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
                @Override
                public void close(Status status, Metadata trailers) {
                    // A handler may pass on the trailers of a call that it made.
                    trailers.discardAll(APP);
                    if (headers.containsKey(APP)) {
                        trailers.put(APP, AppHeader.encode(cat.get().domain()));
                    }
                    super.close(status, trailers);
                }
            };
            return observer.interceptCall(named, headers, next);
        }
    }
}
