package io.catamount.server.internal.settings;

import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A range of IP addresses in CIDR notation, or a single one. */
public final class CidrRange {
    private final String text;
    private final IpSubnetFilterRule rule;

    private CidrRange(String text, IpSubnetFilterRule rule) {
        this.text = text;
        this.rule = rule;
    }

    static CidrRange parse(String text) {
        String[] parts = text.split("/", 2);
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0]);
        int allBits = address == null ? 0 : address.getAddress().length * Byte.SIZE;
        int bits = parts.length == 1 ? allBits : parts[1].matches("\\d{1,3}") ? Integer.parseInt(parts[1]) : -1;
        if (address == null || bits < 0 || bits > allBits) {
            throw new IllegalArgumentException("networks or addresses, such as 10.0.0.0/8,192.0.2.7,fd00::/8");
        }
        return new CidrRange(text, new IpSubnetFilterRule(address, bits, IpFilterRuleType.ACCEPT));
    }

    public boolean holds(InetAddress address) {
        return rule.matches(new InetSocketAddress(address, 0));
    }

    @Override
    public String toString() {
        return text;
    }
}
