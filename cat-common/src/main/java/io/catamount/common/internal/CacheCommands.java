package io.catamount.common.internal;

import static io.catamount.common.internal.Ascii.indexOf;

/** Finds the values in commands to Redis and similar caches. The command and its key are not values. */
public final class CacheCommands {
    /** All their arguments are keys, fields or numbers. */
    private static final KeywordSet WITHOUT_VALUES =
            new KeywordSet("get mget del unlink exists touch type ttl pttl expire pexpire"
                    + " expireat pexpireat incrby decrby hget hmget hdel hexists hincrby lrange lindex ltrim lpop rpop blpop brpop"
                    + " zrange zrevrange zrangebyscore scan rename watch subscribe psubscribe");

    private static final KeywordSet WITHOUT_KEY = new KeywordSet("auth hello echo ping eval");

    /** The usual ones with values, by which a command is told from a label or a message. */
    private static final KeywordSet WRITES =
            new KeywordSet("auth hello set setex setnx psetex getset mset msetnx append setrange"
                    + " hset hsetnx hmset lpush lpushx rpush rpushx lset linsert lrem sadd srem sismember zadd zrem pfadd xadd geoadd"
                    + " publish eval evalsha restore migrate config acl");

    private static final boolean[] SPACE = Ascii.anyOf(" \r\n");

    private CacheCommands() {}

    /** Whether a call's name or data begins with a command that has values. */
    public static boolean writes(byte[] text, int from, int to) {
        int end = Ascii.endOfWord(text, from, to);
        return (end < to && text[end] == ' ' && WRITES.has(text, from, end))
                || Ascii.startsWith(text, from, to, "JSON.SET ")
                || Ascii.startsWith(text, from, to, "JSON.MERGE ");
    }

    /**
     * Where the first value begins, or the end if there is none. A value may have spaces and lines in it, so all that
     * follows is to be taken for one. A pipeline has a command on each line.
     */
    public static int startOfValues(byte[] text, int from, int to) {
        for (int line = from; line < to; ) {
            int end = indexOf(text, line, to, '\n');
            int command = indexOf(text, line, end, SPACE);
            int kept = WITHOUT_KEY.has(text, line, command) ? command : indexOf(text, command + 1, end, SPACE);
            int value = kept;
            while (value < end && (text[value] == '?' || SPACE[text[value] & 0xFF])) {
                value++;
            }
            // Some SDKs part the commands of a pipeline with semicolons.
            boolean harmless = WITHOUT_VALUES.has(text, line, command) && indexOf(text, line, end, ';') == end;
            if (value < end && !harmless) {
                return kept + 1;
            }
            line = end + 1;
        }
        return to;
    }
}
