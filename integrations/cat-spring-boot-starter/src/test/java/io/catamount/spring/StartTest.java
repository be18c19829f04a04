package io.catamount.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Cat;
import io.catamount.client.Catamount;
import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.jdbc.CatJdbc;
import io.catamount.mybatis.CatInterceptor;
import io.catamount.spring.internal.CatAutoConfiguration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

class StartTest {
    private static final String URL = "jdbc:h2:mem:start";

    private final Recorder recorder = new Recorder();
    private final ApplicationContextRunner runner =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(CatAutoConfiguration.class));

    @Test
    void theDomainIsTheApplicationsNameUnlessItIsSet() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
            ApplicationContextRunner named = runner.withPropertyValues(
                    "spring.application.name=shop",
                    "cat.servers[0]=127.0.0.1:" + server.getLocalPort(),
                    "cat.closeMillis=0");

            named.run(context -> {
                assertThat(context.getBean(Catamount.class)).isSameAs(Cat.get());
                assertThat(Cat.get().domain()).isEqualTo("shop");
                server.accept().close();
            });
            named.withPropertyValues("cat.domain=till")
                    .run(context -> assertThat(Cat.get().domain()).isEqualTo("till"));
        }
    }

    @Test
    void aMissingOrWrongSettingStopsTheStartAndIsNamed() {
        runner.run(context ->
                assertThat(context).getFailure().rootCause().hasMessageContaining("set spring.application.name"));
        runner.withPropertyValues("spring.application.name=shop", "cat.client-sample=2")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("client-sample must be"));
    }

    @Test
    void canBeSwitchedOff() {
        runner.withPropertyValues("cat.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(Catamount.class));
    }

    @Test
    void offersMyBatisItsPlugIn() {
        recording().run(context -> assertThat(context).hasSingleBean(CatInterceptor.class));
    }

    static final class FinalSource extends DriverManagerDataSource {
        FinalSource() {
            super(URL);
        }
    }

    @Test
    void wrapsEverySourceThatCanKeepItsDeclaredTypeAndCountsNestedOnesOnce() {
        DriverManagerDataSource plain = new DriverManagerDataSource(URL);
        recording()
                .withBean("byInterface", DataSource.class, FinalSource::new)
                .withBean("byClass", FinalSource.class, FinalSource::new)
                .withBean(
                        "lazy",
                        DataSource.class,
                        () -> new LazyConnectionDataSourceProxy(CatJdbc.wrap(recorder.catamount(), plain)))
                .run(context -> {
                    for (String name : List.of("byInterface", "byClass", "lazy")) {
                        new JdbcTemplate(context.getBean(name, DataSource.class)).execute("select 1 as " + name);
                    }
                    assertThat(context).hasSingleBean(FinalSource.class);
                });

        assertThat(recorder.calls())
                .extracting(RecordedCall::name)
                .containsExactly("select ? as byInterface", "select ? as lazy");
    }

    private ApplicationContextRunner recording() {
        return runner.withBean(Catamount.class, recorder::catamount);
    }
}
