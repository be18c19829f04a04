package io.catamount.server.internal.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.internal.CidrRange;
import io.netty.util.NetUtil;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrustedProxiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   192.0.2.9 | 203.0.113.1 | 192.0.2.9
   10.0.0.1 | 203.0.113.1 | 203.0.113.1
   10.0.0.1 | 198.51.100.6, 203.0.113.1:4711, 10.0.0.2 | 203.0.113.1
   10.0.0.1 | [2001:db8::1]:443 | 2001:db8::1
   10.0.0.1 | 203.0.113.1, unknown | 10.0.0.1
   """)
    void onlyWhatATrustedProxyAddedIsBelieved(String peer, String header, String caller) {
        TrustedProxies proxies =
                new TrustedProxies(List.of(CidrRange.parse("10.0.0.0/8", NetUtil::createByteArrayFromIpAddressString)));

        assertThat(proxies.callerOf(peer, List.of(header))).isEqualTo(caller);
    }
}
