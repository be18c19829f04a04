package io.catamount.server.internal.store;

import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisException;

/** Finds the settings of a Redis server under which it would lose reports. */
final class RedisSetup {
    private RedisSetup() {}

    static List<String> risks(RedisClient redis) {
        List<String> risks = new ArrayList<>();
        try {
            String info = redis.info();
            if (!info.contains("maxmemory_policy:noeviction")) {
                risks.add(
                        "Redis is set up to evict keys when it is full, which would lose reports and users. Set maxmemory-policy to noeviction.");
            }
            if (!info.contains("aof_enabled:1")) {
                risks.add(
                        "Redis does not persist each write, so its restart would lose reports and users. Set appendonly to yes and appendfsync to always.");
            } else if (!"always".equals(redis.configGet("appendfsync").get("appendfsync"))) {
                risks.add(
                        "Redis confirms writes before they are on its disk, so a power cut could lose the last of them. Set appendfsync to always.");
            }
        } catch (JedisException e) {
            risks.add(
                    "Redis does not tell how it is set up. Make sure that it evicts nothing and persists each write.");
        }
        return List.copyOf(risks);
    }
}
