package io.catamount.demo;

import io.catamount.client.Transaction;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.Arrays;

/** A SQL database, instrumented as a driver would be. The statement is the name, and its values are data. */
final class SimulatedDatabase {
    private static final double LOCK_TIMEOUT_MILLIS = 1_500;

    private final Simulation simulation;
    private final String url;

    SimulatedDatabase(Simulation simulation, String name, String address) {
        this.simulation = simulation;
        this.url = "jdbc:mysql://" + address + ":3306/" + name;
    }

    void execute(DemoHost host, String statement, double medianMillis, Object... values) {
        try (Transaction sql = begin(host, statement, values)) {
            simulation.work(medianMillis);
        }
    }

    /** Runs a statement whose rows another transaction holds for so long. */
    void executeBehindLock(DemoHost host, String statement, double medianMillis, double lockedMillis, Object... values)
            throws SQLException {
        try (Transaction sql = begin(host, statement, values)) {
            double waitMillis = Math.min(lockedMillis, LOCK_TIMEOUT_MILLIS);
            simulation.spend(waitMillis);
            simulation.work(medianMillis);
            sql.data("lockWaitMs", Math.round(waitMillis));
            if (lockedMillis > LOCK_TIMEOUT_MILLIS) {
                sql.status("lock wait timeout");
                throw new SQLTransactionRollbackException(
                        "Lock wait timeout exceeded; try restarting transaction", "40001", 1205);
            }
        }
    }

    private Transaction begin(DemoHost host, String statement, Object... values) {
        Transaction sql = host.cat.transaction("SQL", statement).data("values", Arrays.toString(values));
        sql.event("SQL.Database", url);
        return sql;
    }
}
