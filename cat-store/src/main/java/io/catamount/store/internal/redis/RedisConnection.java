package io.catamount.store.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.StoreUrl;
import io.catamount.store.internal.health.StoreCircuitBreaker;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** A pool of connections to Redis, behind a circuit breaker. Safe for any thread; failures are {@link StoreException}s. */
final class RedisConnection {
    private static final int MAX_CONNECTIONS = 12;
    private static final int CONNECT_MILLIS = 3_000;
    private static final int ANSWER_MILLIS = 15_000;
    private static final int DEFAULT_PORT = 6379;

    private final StoreUrl url;
    private final byte[] script;
    private final RedisClient redis;
    private final StoreCircuitBreaker breaker;

    RedisConnection(StoreUrl url) throws IOException {
        this.url = url;
        breaker = new StoreCircuitBreaker(url.toString());
        try (InputStream lua = requireNonNull(getClass().getResourceAsStream("/store/redis.lua"))) {
            script = lua.readAllBytes();
            redis = connect(new URI(url.text()));
        } catch (URISyntaxException | IllegalArgumentException | JedisException e) {
            // Their messages quote the URL, with its password.
            throw new IOException(
                    "the store-url " + url + " is not a valid URL; write a password's special characters as %XX");
        }
    }

    private static RedisClient connect(URI given) throws URISyntaxException {
        URI uri = given.getPort() >= 0
                ? given
                : new URI(
                        given.getScheme() + "://" + given.getRawAuthority() + ":" + DEFAULT_PORT + given.getRawPath());
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setMaxTotal(MAX_CONNECTIONS);
        pool.setMaxIdle(MAX_CONNECTIONS);
        pool.setMaxWait(Duration.ofMillis(ANSWER_MILLIS));
        pool.setJmxEnabled(false);
        return RedisClient.builder()
                .hostAndPort(uri.getHost(), uri.getPort())
                .clientConfig(DefaultJedisClientConfig.builder(uri)
                        .connectionTimeoutMillis(CONNECT_MILLIS)
                        .socketTimeoutMillis(ANSWER_MILLIS)
                        .build())
                .poolConfig(pool)
                .build();
    }

    /** Runs one operation of the script. */
    Reply run(String operation, Object... values) {
        List<byte[]> arguments = Stream.concat(Stream.of(operation), Stream.of(values))
                .map(value ->
                        value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8))
                .toList();
        return new Reply(call(client -> (List<?>) client.eval(script, List.of(), arguments))
                .iterator());
    }

    <T> T call(Function<RedisClient, T> command) {
        breaker.admit();
        try {
            T answer = command.apply(redis);
            breaker.answered();
            return answer;
        } catch (JedisException e) {
            String message = String.valueOf(e.getMessage());
            if (e instanceof JedisDataException && !message.startsWith("LOADING")) {
                breaker.answered();
                if (message.contains("READONLY")) {
                    // The address may lead to the new primary by now.
                    dropConnections();
                }
                throw new StoreException("the store " + url + " failed: " + message, e);
            }
            // The other connections are as dead, and each would cost a call.
            dropConnections();
            throw breaker.connectionLost(e);
        } finally {
            breaker.leave();
        }
    }

    private void dropConnections() {
        if (!redis.getPool().isClosed()) {
            redis.getPool().clear();
        }
    }

    Optional<String> problem() {
        return breaker.problem();
    }

    void close() {
        redis.close();
    }

    /** The script's answer, which is always one flat list. */
    record Reply(Iterator<?> rest) {
        boolean hasNext() {
            return rest.hasNext();
        }

        byte[] bytes() {
            return (byte[]) rest.next();
        }

        String text() {
            return new String(bytes(), UTF_8);
        }

        long number() {
            Object field = rest.next();
            return field instanceof Long number ? number : Long.parseLong(new String((byte[]) field, UTF_8));
        }

        /** The reader takes as many fields as one record has. */
        void forEachRecord(Consumer<Reply> reader) {
            while (hasNext()) {
                reader.accept(this);
            }
        }
    }
}
