package io.catamount.testkit.engines;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A server that can hold stores. */
public abstract class StoreServer extends Program {
    private int stores;

    protected StoreServer() throws IOException {}

    /** The URL of a store that is empty. */
    public final synchronized String newUrl() {
        return create(++stores);
    }

    protected abstract String create(int number);

    /** The flags that make a server use a store that is empty. */
    public final List<String> newFlags() {
        String url = newUrl();
        return List.of("--store-mode=" + (url.startsWith("jdbc:") ? "db" : "redis"), "--store-url=" + url);
    }

    public static void execute(String url, String sql) {
        try (Connection connection = DriverManager.getConnection(url.replace("jdbc:mysql:", "jdbc:mariadb:"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
