package io.catamount.store.internal.sql;

/**
 * What differs between database servers, beside their {@link SqlSchema}. A session that is idle in a transaction times
 * out, since a paused Catamount server would otherwise hold its locks against all the others.
 */
enum SqlDialect {
    POSTGRESQL(
            "org.postgresql.Driver",
            "SET idle_in_transaction_session_timeout = '10s'",
            "SET idle_in_transaction_session_timeout = '5min'",
            "SELECT pg_advisory_lock(2280)",
            "SELECT pg_advisory_unlock_all()"),
    /** MySQL's timeout ends any idle session, so it is set above the pool's shortest keep-alive. */
    MYSQL(
            "org.mariadb.jdbc.Driver",
            "SET SESSION wait_timeout = 40",
            "SET SESSION wait_timeout = 300",
            "SELECT GET_LOCK('catamount-schema', 25)",
            "SELECT RELEASE_LOCK('catamount-schema')");

    final String driver;
    final String shortIdleTimeout;
    final String longIdleTimeout;

    final String lockSchema;
    final String unlockSchema;

    SqlDialect(String driver, String shortIdleTimeout, String longIdleTimeout, String lockSchema, String unlockSchema) {
        this.driver = driver;
        this.shortIdleTimeout = shortIdleTimeout;
        this.longIdleTimeout = longIdleTimeout;
        this.lockSchema = lockSchema;
        this.unlockSchema = unlockSchema;
    }
}
