package io.catamount.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.zaxxer.hikari.HikariDataSource;
import io.catamount.client.Limit;
import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.client.Transaction;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JdbcTest {
    private final Recorder recorder = new Recorder();
    private final HikariDataSource pool = new HikariDataSource();
    private final DataSource source = CatJdbc.wrap(recorder.catamount(), pool);
    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        pool.setJdbcUrl("jdbc:h2:mem:shop;USER=ann;PASSWORD=s3cret");
        pool.setMaximumPoolSize(2);
        try (Connection plain = pool.getConnection();
                Statement statement = plain.createStatement()) {
            statement.execute("create table orders (id int primary key, buyer varchar)");
        }
        connection = source.getConnection();
    }

    @AfterEach
    void closingTheWrapperClosesThePool() throws Exception {
        connection.close();
        ((AutoCloseable) source).close();
        assertThat(pool.isClosed()).isTrue();
    }

    @Test
    void namesStatementsWithoutLiteralsAndRecordsNoParameters() throws SQLException {
        try (Transaction request = recorder.catamount().transaction("URL", "/pay");
                Statement statement = connection.createStatement();
                PreparedStatement query = connection.prepareStatement("select id from orders\n where buyer = ?");
                CallableStatement procedure = connection.prepareCall("call abs(-3)")) {
            assertThat(statement.executeUpdate("insert into orders values (1, 'ann'), (2, 'bo')"))
                    .isEqualTo(2);
            query.setString(1, "bo");
            ResultSet rows = query.executeQuery();
            assertThat(rows.next()).isTrue();
            assertThat(rows.getInt(1)).isEqualTo(2);
            procedure.execute();
        }

        assertThat(recorder.calls().subList(1, 4))
                .allMatch(call ->
                        call.type().equals("SQL") && call.parent().name().equals("/pay"))
                .extracting(RecordedCall::name, RecordedCall::database, RecordedCall::data)
                .containsExactly(
                        tuple("insert into orders values (?)", "shop", "rows=2"),
                        tuple("select id from orders where buyer = ?", "shop", ""),
                        tuple("call abs(?)", "shop", ""));
    }

    @Test
    void aCommitIsRecordedOnlyIfItFails() throws SQLException {
        JdbcDataSource plain = new JdbcDataSource();
        plain.setURL("jdbc:h2:mem:lost");
        Connection lost = CatJdbc.wrap(recorder.catamount(), plain).getConnection();
        lost.setAutoCommit(false);
        lost.commit();
        lost.close();

        assertThatThrownBy(lost::commit).isInstanceOf(SQLException.class);
        assertThat(recorder.calls())
                .filteredOn(RecordedCall::isTransaction)
                .extracting(RecordedCall::name, RecordedCall::failed)
                .containsExactly(tuple("COMMIT (failed)", true));
    }

    @Test
    void aStatementObeysARuleThatNamesIt() throws SQLException {
        recorder.catamount().limit(Limit.rate("none", 0).on("SQL", "drop table orders"));
        try (Statement statement = connection.createStatement()) {
            assertThatThrownBy(() -> statement.execute("drop table orders"))
                    .isInstanceOf(SQLTransientException.class)
                    .hasMessageContaining("none");
            assertThat(statement.execute("select * from orders")).isTrue();
        }
    }

    @Test
    void aBatchIsOneCallAndAnEmptyOneIsNone() throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("insert into orders (id) values (?)");
                Statement plain = connection.createStatement()) {
            for (int id = 0; id < 3; id++) {
                insert.setInt(1, id);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(3);
            insert.executeBatch();
            plain.addBatch("drop table orders");
            plain.clearBatch();
            plain.addBatch("delete from orders where id = 1");
            plain.addBatch("delete from orders");
            plain.executeLargeBatch();
        }

        assertThat(recorder.calls())
                .extracting(RecordedCall::name, RecordedCall::data)
                .containsExactly(
                        tuple("insert into orders (id) values (?)", "batch=3"),
                        tuple("delete from orders where id = ?", "batch=2"));
    }

    @Test
    void theDriversExceptionFailsTheCallAndReachesTheApplication() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            assertThatThrownBy(() -> statement.execute("insert into orders (id) values (1), (1)"))
                    .isInstanceOf(SQLIntegrityConstraintViolationException.class);
            statement.execute("select 1");
        }

        assertThat(recorder.calls())
                .extracting(RecordedCall::type, RecordedCall::failed)
                .containsExactly(tuple("SQL", true), tuple("Exception", true), tuple("SQL", false));
    }

    @Test
    void aSourceWrappedTwiceCountsOnce() throws SQLException {
        try (Connection twice = CatJdbc.wrap(recorder.catamount(), source).getConnection();
                Statement statement = twice.createStatement()) {
            statement.execute("select 1");
        }

        assertThat(recorder.calls()).extracting(RecordedCall::name).containsExactly("select ?");
    }

    @Test
    void wrappersKeepTheirIdentityAndLeadToTheDriversObjects() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            assertThat(statement.getConnection()).isSameAs(connection);
            assertThat(new ArrayList<>(List.of(statement)).remove(statement)).isTrue();
        }
        assertThat(connection.unwrap(JdbcConnection.class).getCatalog()).isEqualTo("SHOP");
        assertThat(source.unwrap(HikariDataSource.class)).isSameAs(pool);
    }
}
