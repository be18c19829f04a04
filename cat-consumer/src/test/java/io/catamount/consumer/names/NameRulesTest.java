package io.catamount.consumer.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameRulesTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
        URL => /order/123 => /order/{num}
        URL => /order/123/item/9/ => /order/{num}/item/{num}/
        URL => GET /item/100012043978.html => GET /item/{num}.html
        URL => /doc/123e4567-e89b-12d3-a456-426614174000 => /doc/{uuid}
        URL => /blob/507f1f77bcf86cd799439011 => /blob/{hex}
        URL => /find?shop=7&method=list => /find?shop={num}&method=list
        Call => http://10.0.0.1:8080/user/5 => http://10.0.0.1:8080/user/{num}
        SQL => select * from t_order_01 where id = 17 and x = 'it''s \\' 5' => select * from t_order_01 where id = ? and x = ?
        SQL => UPDATE a SET b=-1.5e3, `c 1`=0xFF WHERE id IN (1, 2,3) => UPDATE a SET b=?, `c 1`=? WHERE id IN (?)
        SQL => insert into t (a, b) values (1, 'x'), (2, 'y') => insert into t (a, b) values (?)
        SQL => select 2fa, a-1 from 表1 where a = $1 and b = 'cut sho => select 2fa, a-? from 表1 where a = $1 and b = ?
        SQL => /* user's cart */ select a from t where b = 'x' and c = 3 => /*?*/ select a from t where b = ? and c = ?
        SQL => select a from t /* req=7f3a */ where b = '/* 1' -- it's 2 => select a from t /*?*/ where b = ? /*?*/
        SQL => select a--1 from t /* cut sho => select a--? from t /*?*/
        """)
    void foldsIds(String type, String name, String folded) {
        assertThat(NameRules.DEFAULT.fold(type, name)).isEqualTo(folded);
        assertThat(NameRules.DEFAULT.fold(type, folded)).isEqualTo(folded);
        assertThat(new NameRules(Set.of(), List.of()).fold(type, name)).isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource({
        "URL, /api/v2/oauth2/s3",
        "URL, /top10/2fa/1.2/x",
        "URL, /feed/deadbeef",
        "URL, step-12",
        "URL, 404",
        "SQL, order.select2",
        "SQL, updateTop10",
        "Call.server, 10.0.0.1:80",
        "Job, select 5 winners",
        "SQL.Database, jdbc:mysql://10.0.0.1:3306/7"
    })
    void leavesNumbersInOrdinaryNamesAlone(String type, String name) {
        assertThat(NameRules.DEFAULT.fold(type, name)).isEqualTo(name);
    }

    @Test
    void aUsersPatternComesFirstAndAppliesToItsTypeOnly() {
        NameRules rules = new NameRules(
                NameRules.DEFAULT.builtIn(),
                List.of(new NamePattern("URL", "/user/{login}/profile"), new NamePattern("URL", "/static/*")));

        assertThat(Stream.of(
                                "/user/张三/profile",
                                "/user/7/profile",
                                "/user//profile",
                                "/user/a/b/profile",
                                "/static/",
                                "/static/a/1.css")
                        .map(name -> rules.fold("URL", name)))
                .containsExactly(
                        "/user/{login}/profile",
                        "/user/{login}/profile",
                        "/user//profile",
                        "/user/a/b/profile",
                        "/static/*",
                        "/static/*");
        assertThat(rules.fold("Call", "/static/a")).isEqualTo("/static/a");
    }

    @Test
    void aPatternWithNothingToFoldIsRefused() {
        assertThatThrownBy(() -> new NamePattern("URL", "/user/:id")).hasMessageContaining("/user/:id");
    }

    @Test
    void foldsNamesOfAnyLength() {
        String statement =
                "select 1 from t where a in (" + "'a''b',".repeat(200_000) + "'" + "\\'".repeat(200_000) + "')";
        NameRules wild = new NameRules(Set.of(), List.of(new NamePattern("URL", "*a*a*a*a*a*b")));

        assertThat(NameRules.DEFAULT.fold("SQL", statement)).isEqualTo("select ? from t where a in (?)");
        assertThat(NameRules.DEFAULT.fold("SQL", "-- a\n/* b */".repeat(100_000) + "select 1"))
                .isEqualTo("/*?*/\n/*?*/".repeat(100_000) + "select ?");
        assertThat(wild.fold("URL", "a".repeat(100_000))).hasSize(100_000);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
    SQL.Database => jdbc:mysql://db:3306/shop?useSSL=true => jdbc:mysql://db:3306/shop?useSSL=true
    SQL.Database => jdbc:mysql://db:3306/shop?user=a&password=b => jdbc:mysql://db:3306/shop
    SQL.Database => postgres://a:b@db/shop?sslmode=require => postgres://db/shop?sslmode=require
    SQL.Database => jdbc:oracle:thin:a/b@db:1521:orcl => jdbc:oracle:thin:@db:1521:orcl
    Cache.redis.server => redis://:b@cache:6379/0 => redis://cache:6379/0
    """)
    void aConnectionStringLosesItsSecretsEvenWithTheRulesOff(String type, String name, String safe) {
        NameRules off = new NameRules(Set.of(), List.of());

        assertThat(off.fold(type, name)).isEqualTo(safe);
        assertThat(off.fold(type, safe)).isEqualTo(safe);
    }
}
