package io.catamount.client.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.message.MessageId;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ClientIdentityTest {
    private static final long HOUR = 1_800_000_000_000L;

    @Test
    void repeatsNoIdAcrossProcessesAndRestartsOnOneAddress() {
        Set<String> ids = new HashSet<>();
        for (int run = 0; run < 3; run++) {
            ClientIdentity identity = new ClientIdentity("shop", "box", "192.0.2.7");
            for (int i = 0; i < 100_000; i++) {
                ids.add(identity.nextId(HOUR + i));
            }
        }

        assertThat(ids.size()).isEqualTo(300_000);
    }

    @Test
    void mintsIdsThatParseWithOnlyAnIpv6Address() throws Exception {
        String address = best("::1", "fe80::1", "2001:db8::7");
        String id = new ClientIdentity("my shop", "box", address).nextId(HOUR + 5);

        assertThat(address).isEqualTo("2001:db8::7");
        assertThat(id).matches("my_shop-[0-9a-f]{8}\\.\\d+-500000-1");
        assertThat(MessageId.parse(id).hourMillis()).hasValue(HOUR);
    }

    @Test
    void prefersAnIpv4AddressThatOthersCanSee() throws Exception {
        assertThat(best("127.0.0.1", "2001:db8::7", "192.0.2.7")).isEqualTo("192.0.2.7");
        assertThat(best()).isEqualTo("127.0.0.1");
    }

    private static String best(String... literals) throws IOException {
        List<InetAddress> addresses = new ArrayList<>();
        for (String literal : literals) {
            addresses.addAll(List.of(InetAddress.getAllByName(literal)));
        }
        return ClientIdentity.bestAddress(addresses);
    }
}
