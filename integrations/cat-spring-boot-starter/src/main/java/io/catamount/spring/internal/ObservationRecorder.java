package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.TraceContext;
import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.spring.CallRefusedException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationView;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Makes a transaction of any observation, and carries the trace in whatever it sends or receives. */
final class ObservationRecorder implements ObservationHandler<Observation.Context> {
    /** The starter records these by hooks that know more, or that need no observation on the caller's thread. */
    private static final Pattern RECORDED_ELSEWHERE = Pattern.compile(
            "(org\\.springframework\\.(http|web|scheduling|data\\.redis)|feign|io\\.lettuce|net\\.ttddyy)\\.");

    private static final ClassValue<Boolean> IS_RECORDED_ELSEWHERE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return RECORDED_ELSEWHERE.matcher(type.getName()).lookingAt();
        }
    };

    /** Set on a thread whose batches are recorded whole. Some versions of Spring also observe their messages, or the first. */
    static final ThreadLocal<@Nullable Boolean> TAKES_BATCHES = new ThreadLocal<>();

    private final Supplier<Catamount> cat;

    @SuppressWarnings("ThreadLocalUsage") // Each instance has its own traces.
    private final ThreadLocal<Deque<TraceContext.Scope>> scopes = ThreadLocal.withInitial(ArrayDeque::new);

    ObservationRecorder(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    /** These only wrap the request that the starter's filter records. Security's would also make each denial an error, and quote the user. */
    static boolean isLeftOut(@Nullable String name) {
        return name != null && (name.equals("http.server.requests") || name.startsWith("spring.security."));
    }

    /** A library of an unforeseen version must lose only its record. */
    private static void safely(Runnable step) {
        try {
            step.run();
        } catch (CallRefusedException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            LogFactory.getLog(ObservationRecorder.class).debug("An observation could not be recorded", e);
        }
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return !IS_RECORDED_ELSEWHERE.get(context.getClass());
    }

    @Override
    public void onStart(Observation.Context context) {
        safely(() -> start(context));
    }

    private void start(Observation.Context context) {
        if (isLeftOut(context.getName()) || (context instanceof ReceiverContext && TAKES_BATCHES.get() != null)) {
            return;
        }
        ObservedCall described = new ObservedCall(context);
        Transaction call = (context instanceof ReceiverContext<?> receiver
                        ? cat.get().entry(described.type, described.name, headersOf(receiver))
                        : beginChild(context, described))
                .detach();
        described.begin(call);
        if (context instanceof SenderContext<?> sender && described.isRemote()) {
            if (described.isGrpc()) {
                MethodCalls.ask(call);
            } else if (described.isCall()) {
                MethodCalls.admit(call);
            }
            // A message may reach any number of consumers, so it names no child.
            call.context().inject(described.isCall() ? described.host() : null, setterOf(sender));
        }
        context.put(this, call);
    }

    private Transaction beginChild(Observation.Context context, ObservedCall described) {
        ObservationView above = context.getParentObservation();
        Transaction parent = above == null || RawCalls.current(cat.get()) != null
                ? null
                : above.getContextView().get(this);
        return parent == null
                ? cat.get().transaction(described.type, described.name)
                : parent.child(described.type, described.name);
    }

    private static <C> Function<String, @Nullable String> headersOf(ReceiverContext<C> receiver) {
        C carrier = receiver.getCarrier();
        return name -> carrier == null ? null : receiver.getGetter().get(carrier, name);
    }

    private static <C> BiConsumer<String, String> setterOf(SenderContext<C> sender) {
        return (name, value) -> sender.getSetter().set(sender.getCarrier(), name, value);
    }

    @Override
    public void onScopeOpened(Observation.Context context) {
        Transaction call = context.get(this);
        if (call != null) {
            scopes.get().push(call.context().makeCurrent());
        }
    }

    @Override
    public void onScopeClosed(Observation.Context context) {
        TraceContext.Scope scope = context.containsKey(this) ? scopes.get().poll() : null;
        if (scope != null) {
            scope.close();
        }
    }

    @Override
    public void onStop(Observation.Context context) {
        Transaction call = context.get(this);
        if (call != null) {
            safely(() -> new ObservedCall(context).end(call));
            call.close();
        }
    }
}
