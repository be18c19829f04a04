package io.catamount.mybatis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.jdbc.CatJdbc;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.One;
import org.apache.ibatis.annotations.Result;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.exceptions.PersistenceException;
import org.apache.ibatis.executor.statement.StatementHandler;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MyBatisTest {
    private static final String MAPPER = Orders.class.getName() + ".";

    private final Recorder recorder = new Recorder();

    interface Orders {
        @Insert("insert into orders values (#{id}, 'ann')")
        void add(int id);

        @Select("select buyer from orders where id = #{id}")
        String buyer(int id);

        @Select("select id from orders")
        @Result(property = "buyer", column = "id", javaType = String.class, one = @One(select = "buyer"))
        List<Map<String, Object>> all();
    }

    @Intercepts(
            @Signature(
                    type = StatementHandler.class,
                    method = "prepare",
                    args = {Connection.class, Integer.class}))
    static final class OtherPlugin implements Interceptor {
        @Override
        public Object intercept(Invocation invocation) throws Throwable {
            return invocation.proceed();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void countsWhatReachesTheDatabaseOnceUnderItsId(boolean sourceIsWrapped) {
        try (SqlSession session = open(sourceIsWrapped, ExecutorType.SIMPLE)) {
            Orders orders = session.getMapper(Orders.class);
            orders.add(1);
            orders.add(2);
            assertThat(orders.all()).extracting(order -> order.get("buyer")).containsExactly("ann", "ann");
            // From the session's cache.
            assertThat(orders.buyer(1)).isEqualTo("ann");
        }

        assertThat(ofType("SQL"))
                .allMatch(call -> call.database().equals("shop"))
                .extracting(call -> call.name().replace(MAPPER, "#"))
                .containsExactly("#add", "#add", "#all", "#buyer", "#buyer");
        assertThat(ofType("SQL").get(0).data()).isEqualTo("sql=insert into orders values (?)");
        assertThat(ofType("SQL.Method"))
                .extracting(RecordedCall::name)
                .containsExactly("insert", "insert", "select", "select", "select");
    }

    @Test
    void aBatchIsOneCallWhenItIsFlushed() {
        try (SqlSession session = open(true, ExecutorType.BATCH)) {
            session.getMapper(Orders.class).add(1);
            session.getMapper(Orders.class).add(2);
            assertThat(ofType("SQL")).isEmpty();
            session.flushStatements();
        }

        assertThat(ofType("SQL")).singleElement().satisfies(call -> {
            assertThat(call.name()).isEqualTo(MAPPER + "add");
            assertThat(call.data()).endsWith("batch=2");
        });
    }

    @Test
    void aRefusedStatementFails() {
        try (SqlSession session = open(true, ExecutorType.REUSE)) {
            Orders orders = session.getMapper(Orders.class);
            orders.add(1);
            assertThatThrownBy(() -> orders.add(1)).isInstanceOf(PersistenceException.class);
        }

        assertThat(ofType("SQL")).extracting(RecordedCall::failed).containsExactly(false, true);
        assertThat(ofType("Exception")).hasSize(1);
    }

    private List<RecordedCall> ofType(String type) {
        return recorder.calls().stream()
                .filter(call -> call.type().equals(type))
                .toList();
    }

    private SqlSession open(boolean sourceIsWrapped, ExecutorType executor) {
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:shop;INIT=create table orders (id int primary key, buyer varchar)");
        DataSource source = sourceIsWrapped ? CatJdbc.wrap(recorder.catamount(), h2) : h2;
        Configuration configuration = new Configuration(new Environment("test", new JdbcTransactionFactory(), source));
        configuration.addInterceptor(new OtherPlugin());
        configuration.addInterceptor(new CatInterceptor(recorder.catamount()));
        configuration.addMapper(Orders.class);
        return new SqlSessionFactoryBuilder().build(configuration).openSession(executor);
    }
}
