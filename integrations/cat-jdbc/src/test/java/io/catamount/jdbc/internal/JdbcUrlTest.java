package io.catamount.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://db:3306/shop?user=ann&password=s3cret             | mysql      | shop    | db:3306
            jdbc:mysql://ann:s3cret@db/shop                                | mysql      | shop    | db
            jdbc:mysql://ann:s3/c@ret@db/shop?useSSL=true                  | mysql      | shop    | db
            jdbc:mysql://ann:s3cret?a=b@db/shop                            | mysql      | shop    | db
            jdbc:mysql://db/shop?password=s3@cret/word                     | mysql      | shop    | db
            jdbc:mysql:loadbalance://a:3306,b:3306/shop                    | mysql      | shop    | a:3306
            jdbc:mysql://address=(host=db)(password=s3cret)/shop           | mysql      |         | db
            jdbc:p6spy:mysql://db/shop                                     | mysql      | shop    | db
            jdbc:postgresql://[::1]:5432/shop?password=s3cret              | postgresql | shop    | [::1]:5432
            jdbc:postgresql://db:5432/                                     | postgresql |         | db:5432
            jdbc:postgresql:shop                                           | postgresql | shop    |
            jdbc:sqlserver://db:1433;password=s3cret;databaseName=shop     | sqlserver  | shop    | db:1433
            jdbc:sqlserver://db\\main;password={a;database=s3cret}         | sqlserver  |         | db
            jdbc:db2://db:50000/shop:user=ann;password=s3cret;             | db2        | shop    | db:50000
            jdbc:oracle:thin:ann/s3cret@db:1521:shop                       | oracle     | shop    | db:1521
            jdbc:oracle:thin:ann/"s3@cret"@//db:1521/shop                  | oracle     | shop    | db:1521
            jdbc:oracle:thin:ann/s3cret@(D=(HOST=db)(SERVICE_NAME=shop))   | oracle     | shop    | db
            jdbc:h2:mem:shop;PASSWORD=s3cret                               | h2         | shop    |
            jdbc:h2:tcp://db:9092/~/data/shop                              | h2         | shop    | db:9092
            jdbc:sqlite:/var/lib/shop.db?key=s3cret                        | sqlite     | shop.db |
            jdbc:sqlite::memory:                                           | sqlite     | sqlite  |
            s3cret                                                         | ''         |         |
            """)
    void takesOnlyTheNameAndTheHost(String url, String system, String name, String host) {
        JdbcUrl database = JdbcUrl.parse(url);

        assertThat(new String[] {database.system, database.name, database.host}).containsExactly(system, name, host);
    }
}
