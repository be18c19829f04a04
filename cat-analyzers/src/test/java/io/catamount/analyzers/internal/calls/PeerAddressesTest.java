package io.catamount.analyzers.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerAddressesTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.1:4040, 10.0.0.1",
        "stock-1, stock-1",
        "[2001:db8::1]:80, 2001:db8::1",
        "[::1], ::1",
        "2001:db8::1, 2001:db8::1",
        "redis://:hunter2@cache:6379/0, cache",
        "ann:hunter2@cache:6379, cache",
        "'cache:6379,password=hunter2', cache"
    })
    void aHostHasNoPortOrLogin(String address, String host) {
        assertThat(PeerAddresses.host(address)).isEqualTo(host);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jdbc:mysql://10.0.0.9:3306/shop?useSSL=true                               | shop        | 10.0.0.9
        jdbc:mysql:replication://a:3306,b:3306/shop                               | shop        | a
        jdbc:postgresql://[::1]:5432/shop                                         | shop        | ::1
        jdbc:mysql://db:3306                                                      | db          | db
        jdbc:sqlserver://db:1433;encrypt=true;databaseName=shop                   | shop        | db
        jdbc:oracle:thin:@db:1521:orcl                                            | orcl        | db
        jdbc:oracle:thin:@//db:1521/sales                                         | sales       | db
        jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=db))(CONNECT_DATA=(SID=x))) | x           | db
        jdbc:h2:mem:test;MODE=MySQL                                               | h2:mem:test | ''
        orders                                                                    | orders      | ''
        orders@eu                                                                 | orders@eu   | ''
        orders?timeout=5                                                          | orders      | ''
        """)
    void aDatabaseIsNamedInEachDriversWay(String url, String name, String host) {
        assertThat(PeerAddresses.database(url)).isEqualTo(new PeerAddresses.Database(name, host));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        postgres://ann:hunter2@db/shop                                | shop               | db
        postgres://ann:hun?te;r/2@@db/shop                            | shop               | db
        postgres://ann:aHVudGVyMg==@db/shop                           | shop               | db
        postgres://ann:hunter;a=2@db/shop                             | shop               | db
        jdbc:mysql://db:3306/shop?user=ann&password=hun@ter2          | shop               | db
        jdbc:sqlserver://db;user=ann@eu;password=hunter2;database=crm | crm                | db
        jdbc:db2://db:50000/shop:password=hunter2;                    | shop               | db
        jdbc:oracle:thin:ann/hunter2@db:1521:orcl                     | orcl               | db
        jdbc:oracle:thin:@db:1521/sales?password=hun@ter2             | sales              | db
        jdbc:oracle:oci:ann/hunter2                                   | ''                 | ''
        ann:hunter2@db/shop                                           | db/shop            | ''
        ann:hunter2@tcp(db:3306)/shop?charset=utf8                    | tcp(db:3306)/shop  | ''
        ann/hunter2@orcl                                              | orcl               | ''
        shop?password=hunter2                                         | shop               | ''
        shop?password=http://hunter2                                  | shop               | ''
        Password=hunter2;Server=db;Initial Catalog=shop               | shop               | ''
        host=db password=hun@ter2 dbname=shop                         | shop               | ''
        """)
    void aPasswordIsNeverPartOfANameOrHost(String url, String name, String host) {
        assertThat(PeerAddresses.database(url)).isEqualTo(new PeerAddresses.Database(name, host));
    }
}
