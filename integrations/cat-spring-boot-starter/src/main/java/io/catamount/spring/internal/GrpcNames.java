package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.internal.peer.AppHeader;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.micrometer.core.instrument.binder.grpc.GrpcClientObservationContext;
import io.micrometer.core.instrument.binder.grpc.ObservationGrpcServerInterceptor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Has a gRPC server tell its name to callers that tell theirs, for the service map. An observation cannot write to an answer, so
 * this rides on the interceptor that makes the observations, which every gRPC starter installs.
 */
final class GrpcNames implements BeanPostProcessor {
    private static final Metadata.Key<String> APP = Metadata.Key.of(AppHeader.NAME, Metadata.ASCII_STRING_MARSHALLER);

    private final Supplier<Catamount> cat;

    GrpcNames(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    static @Nullable String calleeOf(Observation.Context context) {
        Metadata trailers = context instanceof GrpcClientObservationContext call ? call.getTrailers() : null;
        return trailers == null ? null : AppHeader.decode(trailers.get(APP));
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof ObservationGrpcServerInterceptor observer ? new Naming(observer, cat) : bean;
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
