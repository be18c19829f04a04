package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.event.command.CommandFailedEvent;
import io.lettuce.core.event.command.CommandListener;
import io.lettuce.core.event.command.CommandStartedEvent;
import io.lettuce.core.event.command.CommandSucceededEvent;
import io.lettuce.core.protocol.CompleteableCommand;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.Lifecycle;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/** Records Redis commands. Lettuce starts its observations on its own threads, where the caller's trace is not known. */
final class LettuceCommands implements BeanPostProcessor {
    private static final boolean HAS_SPRING_DATA = ClassUtils.isPresent(
            "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory",
            LettuceCommands.class.getClassLoader());
    private static final String CALL = Transaction.class.getName();

    private final Supplier<Catamount> cat;

    LettuceCommands(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof AbstractRedisClient client) {
            client.addListener(new Listener(cat, ""));
        } else if (HAS_SPRING_DATA
                && bean instanceof LettuceConnectionFactory factory
                && (!(bean instanceof Lifecycle lifecycle) || lifecycle.isRunning())) {
            boolean isOneServer = !factory.isClusterAware() && !factory.isRedisSentinelAware();
            factory.getRequiredNativeClient().addListener(new Listener(cat, isOneServer ? factory.getHostName() : ""));
            // A connection that was opened eagerly has no listener.
            if (factory.getEagerInitialization()) {
                factory.initConnection();
            }
        }
        return bean;
    }

    /** Keys and values are left out. */
    private record Listener(Supplier<Catamount> cat, String host) implements CommandListener {
        @Override
        public void commandStarted(CommandStartedEvent event) {
            Transaction call = cat.get()
                    .transaction("Cache.redis", event.getCommand().getType().toString())
                    .detach()
                    .host(host);
            MethodCalls.admit(call);
            event.getContext().put(CALL, call);
            // A command that times out or is cancelled has no event.
            if (event.getCommand() instanceof CompleteableCommand<?> command) {
                command.onComplete((Object answer, Throwable error) -> MethodCalls.end(call, error));
            }
        }

        @Override
        public void commandSucceeded(CommandSucceededEvent event) {
            if (event.getContext().get(CALL) instanceof Transaction call) {
                call.close();
            }
        }

        @Override
        public void commandFailed(CommandFailedEvent event) {
            if (event.getContext().get(CALL) instanceof Transaction call) {
                MethodCalls.end(call, event.getCause());
            }
        }
    }
}
