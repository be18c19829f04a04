package io.catamount.testkit.engines;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** MySQL, or MariaDB if the variable {@code MARIADB} is set and its programs are on the path. */
public final class MySql extends StoreServer {
    private static final boolean MARIADB = System.getenv("MARIADB") != null;

    public MySql() throws IOException {
        if (MARIADB) {
            run(with("mariadb-install-db", "--auth-root-authentication-method=normal"));
        } else {
            initialise(with(executable("mysqld"), "--initialize-insecure"), versionOf("mysqld"));
        }
        start();
    }

    private List<String> with(String program, String... more) {
        return Stream.concat(
                        Stream.of(
                                program,
                                "--no-defaults",
                                "--user=" + System.getProperty("user.name"),
                                "--datadir=" + folder.resolve("data"),
                                "--performance-schema=0",
                                // Tests kill the process and never the machine, so nothing has to reach the disk.
                                "--innodb-flush-log-at-trx-commit=2",
                                "--innodb-doublewrite=0",
                                "--loose-innodb-redo-log-capacity=8M"),
                        Stream.of(more))
                .toList();
    }

    @Override
    protected List<String> command() {
        return with(
                MARIADB ? "mariadbd" : executable("mysqld"),
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--loose-mysqlx=0",
                "--skip-log-bin");
    }

    @Override
    protected String readyLine() {
        return "ready for connections";
    }

    @Override
    protected String create(int number) {
        String server = "jdbc:mysql://127.0.0.1:" + port;
        execute(server + "/?user=root", "CREATE DATABASE store" + number);
        return server + "/store" + number + "?user=root";
    }
}
