package io.catamount.store.internal.sql;

/**
 * What differs between database servers, beside their {@link SqlSchema}. A session that falls silent in a transaction is
 * ended, since a paused server would otherwise hold its locks against all the others.
 */
enum SqlDialect {
    POSTGRESQL(
            "org.postgresql.Driver",
            "SET idle_in_transaction_session_timeout = '10s'",
            "SET idle_in_transaction_session_timeout = '5min'",
            "SELECT pg_advisory_lock(2280)",
            "SELECT pg_advisory_unlock_all()"),
    /** Its timeout ends idle sessions too, so it is above the pool's shortest keep-alive. */
    MYSQL(
            "org.mariadb.jdbc.Driver",
            "SET SESSION wait_timeout = 40",
            "SET SESSION wait_timeout = 300",
            "SELECT GET_LOCK('catamount-schema', 25)",
            "SELECT RELEASE_LOCK('catamount-schema')");

    final String driver;
    final String beImpatient;
    final String bePatient;

    final String lockSchema;
    final String unlockSchema;

    SqlDialect(String driver, String beImpatient, String bePatient, String lockSchema, String unlockSchema) {
        this.driver = driver;
        this.beImpatient = beImpatient;
        this.bePatient = bePatient;
        this.lockSchema = lockSchema;
        this.unlockSchema = unlockSchema;
    }
}
