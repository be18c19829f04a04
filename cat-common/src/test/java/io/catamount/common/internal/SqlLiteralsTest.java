package io.catamount.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.internal.SqlLiterals.Quoting;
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
            """)
    void eachKindOfStringIsTakenOut(Quoting quoting, String statement, String folded) {
        assertThat(SqlLiterals.fold(statement, quoting)).isEqualTo(folded);
        assertThat(SqlLiterals.fold(folded)).isEqualTo(folded);
    }

    @ParameterizedTest
    @EnumSource
    void aLongStringThatNeverEndsIsTakenOut(Quoting quoting) {
        assertThat(SqlLiterals.fold("select '" + "a''".repeat(100_000), quoting))
                .isEqualTo("select ?");
    }
}
