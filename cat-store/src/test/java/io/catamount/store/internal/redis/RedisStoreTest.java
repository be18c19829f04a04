package io.catamount.store.internal.redis;

import io.catamount.store.internal.ServedStoreContract;
import org.junit.jupiter.api.Tag;
import redis.clients.jedis.RedisClient;

@Tag("slow")
class RedisStoreTest extends ServedStoreContract {
    @Override
    protected String kind() {
        return "redis";
    }

    @Override
    protected void makeNewer() {
        try (RedisClient redis = RedisClient.create(url)) {
            redis.set("catamount:format", "99");
        }
    }
}
