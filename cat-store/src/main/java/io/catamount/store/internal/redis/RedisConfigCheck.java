package io.catamount.store.internal.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisDataException;

/** Finds the settings of a Redis server under which it would lose reports. It goes by INFO, as managed servers have no CONFIG. */
record RedisConfigCheck(boolean persistenceChecked) {
    /** Why nothing may be written to this Redis, if there is a reason. */
    Optional<String> fault(RedisClient redis) {
        String info = info(redis);
        List<String> faults = new ArrayList<>();
        // The volatile policies evict only keys with an expiry, and no report or document has one.
        if (info.contains("maxmemory_policy:allkeys")) {
            faults.add("it evicts keys when it is full, so set maxmemory-policy to noeviction");
        }
        // Redis turns its append-only file off while it loads that.
        if (persistenceChecked && !info.contains("aof_enabled:1") && !info.contains("\nloading:1")) {
            faults.add((info.contains("aof_enabled:0")
                            ? "it has no append-only file, so set appendonly to yes"
                            : "it does not tell whether it has an append-only file, so allow INFO")
                    + ", or end the store-url with " + RedisStore.UNCHECKED + " if it keeps its data some other way");
        }
        return faults.isEmpty() ? Optional.empty() : Optional.of(String.join("; and ", faults));
    }

    List<String> warnings(RedisClient redis) {
        if (!persistenceChecked) {
            return List.of("Whether Redis persists its data is not checked, as the store-url asks.");
        }
        try {
            String sync = redis.configGet("appendfsync").get("appendfsync");
            return sync == null || sync.equals("always")
                    ? List.of()
                    : List.of(
                            "Redis confirms writes before they are on its disk, so a power cut could lose the last of them. Set appendfsync to always.");
        } catch (JedisDataException noConfig) {
            return List.of();
        }
    }

    private static String info(RedisClient redis) {
        try {
            return redis.info();
        } catch (JedisDataException notAllowed) {
            return "";
        }
    }
}
