package io.catamount.common.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SqlLiteralsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MYSQL    | select `a1` from t where b = "secret" and c = 'it\\'s'  | select `a1` from t where b = ? and c = ?
            STANDARD | select "a 1" from t where b = 'C:\\' and c = 'secret'   | select "a 1" from t where b = ? and c = ?
            STANDARD | select E'it\\'s', 'secret', name'x'                     | select ?, ?, name?
            STANDARD | select $$it's$$, $a$ $$ secret $a$, $1, v$x$y           | select ?, ?, $1, v$x$y
            STANDARD | select q'[it's secret]', Q'!it's!' from dual            | select ?, ? from dual
            UNKNOWN  | select $$secret$$, 2fa from t_01 where a in (1, -2.5)   | select ?, 2fa from t_01 where a in (?)
            STANDARD | select a from t where b = "Other" --it's                | select a from t where b = "Other" /*?*/
            SQLITE   | insert into "t" ("a") values ('C:\\', "secret")         | insert into "t" ("a") values (?)
            UNKNOWN  | insert into t ("a", "b") values ('C:\\', 'secret')      | insert into t ("a", "b") values (?)
            UNKNOWN  | update t set a = 'it\\'s secret', b = 'cut               | update t set a = ?
            UNKNOWN  | select "a", "b" from t where "c" = "x" order by "a", "b" | select "a", "b" from t where "c" = ? order by "a", "b"
            UNKNOWN  | select md5("x") from t where a in ("x", "y") or b like "x" | select md5(?) from t where a in (?) or b like ?
            UNKNOWN  | insert into t select "x", a from u                      | insert into t select ?, a from u
            UNKNOWN  | select lower("a") from "t" where "b" = "c"              | select lower("a") from "t" where "b" = "c"
            UNKNOWN  | select a from t, u where t."b" = u."b" and c > "d"      | select a from t, u where t."b" = u."b" and c > "d"
            UNKNOWN  | {call p('x', 3)}                                        | {call p(?)}
            DOCUMENT | {"find": "t", "filter": {"find": "x", "n": [1, 2]}}     | {"find": "t", "filter": {"find": ?, "n": [?]}}
            DOCUMENT | {"find": "t", "filter": {"a": "?"}, "$db": "shop"}      | {"find": "t", "filter": {"a": "?"}, "$db": "shop"}
            """)
    void eachKindOfStringIsTakenOut(QuotingDialect dialect, String statement, String folded) {
        assertThat(SqlLiterals.fold(statement, dialect)).isEqualTo(folded);
        assertThat(SqlLiterals.fold(folded)).isEqualTo(folded);
    }

    @Test
    void noStringShowsWhateverItHoldsAndWhetherOrNotTheDialectIsKnown() {
        String[] pieces = {"secret", "'", "\"", "\\", " ", ",", ")", "--", "/*", "$$", "\n", "#", "=", " from "};
        Random random = new Random(5);
        for (int round = 0; round < 5_000; round++) {
            QuotingDialect dialect = random.nextBoolean() ? QuotingDialect.MYSQL : QuotingDialect.STANDARD;
            StringBuilder statement = new StringBuilder("update t set n = 1");
            for (int column = 0; column < 3; column++) {
                String value = random.ints(random.nextInt(5), 0, pieces.length)
                        .mapToObj(piece -> pieces[piece])
                        .collect(Collectors.joining());
                String quote = dialect == QuotingDialect.MYSQL && random.nextBoolean() ? "\"" : "'";
                String escaped = dialect == QuotingDialect.MYSQL
                        ? value.replace("\\", "\\\\").replace(quote, "\\" + quote)
                        : value.replace("'", "''");
                statement.append(", c = ").append(quote).append(escaped).append(quote);
            }
            byte[] masked = statement.toString().getBytes(UTF_8);
            SqlLiterals.mask(masked, 0, masked.length, dialect);

            assertThat(SqlLiterals.fold(statement.toString(), dialect))
                    .isEqualTo("update t set n = ?, c = ?, c = ?, c = ?")
                    .isEqualTo(SqlLiterals.fold(new String(masked, UTF_8)));
            assertThat(SqlLiterals.fold(statement.toString(), QuotingDialect.UNKNOWN))
                    .as(statement.toString())
                    .doesNotContain("secret");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyTextCanBeRead(QuotingDialect dialect) {
        String signs = "'\"\\$qEn[]{}(),:=.-/*#`@0x1e ?";
        Random random = new Random(7);
        for (int round = 0; round < 10_000; round++) {
            byte[] text = new byte[random.nextInt(9)];
            for (int at = 0; at < text.length; at++) {
                text[at] = (byte) signs.charAt(random.nextInt(signs.length()));
            }
            String statement = new String(text, UTF_8);

            assertThat(SqlLiterals.fold(statement, dialect)).hasSizeLessThanOrEqualTo(5 * text.length);
            assertThat(SqlLiterals.mask(text, 0, text.length, dialect) || statement.equals(new String(text, UTF_8)))
                    .as(statement)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"UNKNOWN", "MYSQL", "STANDARD", "SQLITE", "MASKED"})
    void aLongStringThatNeverEndsIsTakenOut(QuotingDialect dialect) {
        assertThat(SqlLiterals.fold("select '" + "a''".repeat(100_000), dialect))
                .isEqualTo("select ?");
    }
}
