package io.catamount.server.internal.web;

import io.catamount.common.internal.CidrRange;
import io.netty.util.NetUtil;
import java.util.List;
import java.util.stream.Stream;

/** The networks whose word on a caller's address is taken. */
public record TrustedProxies(List<CidrRange> networks) {
    /** Each proxy appends the address that called it, and anybody can write what comes before. So it is read from the end. */
    String callerOf(String peer, List<String> forwardedFor) {
        List<String> hops = forwardedFor.stream()
                .flatMap(header -> Stream.of(header.split(",", -1)))
                .toList();
        String caller = peer;
        for (int at = hops.size() - 1; at >= 0 && isTrusted(caller); at--) {
            byte[] hop = NetUtil.createByteArrayFromIpAddressString(
                    hops.get(at).strip().replaceFirst("^(\\[.*]|[\\d.]+):\\d+$", "$1"));
            if (hop == null) {
                break;
            }
            caller = NetUtil.bytesToIpAddress(hop);
        }
        return caller;
    }

    private boolean isTrusted(String address) {
        byte[] bytes = NetUtil.createByteArrayFromIpAddressString(address);
        return bytes != null && networks.stream().anyMatch(network -> network.contains(bytes));
    }
}
