package io.catamount.client.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.client.internal.peer.AppHeader;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This process's domain, host name and address, and the generator of its message ids. Safe for any thread. */
public final class ClientIdentity {
    private static final long HOUR_MILLIS = 3_600_000;

    public final ServiceKey service;
    public final Origin origin;

    /** See {@link MessageTree#resource()}. */
    public final Map<String, String> resource;

    /** Random, so that nothing need be stored to tell two runs apart, or two processes on one address. */
    public final long producer = new SecureRandom().nextLong() | 1;

    /** The domain as it goes in a header. */
    final String appHeader;

    private final String idStem;
    private final AtomicLong lastIndex = new AtomicLong();
    private volatile HourPrefix prefix = new HourPrefix(-1, "");

    private static final class HourPrefix {
        final long hour;
        final String text;

        HourPrefix(long hour, String text) {
            this.hour = hour;
            this.text = text;
        }
    }

    public ClientIdentity(String domain, String hostName, String address) {
        this(new ServiceKey(domain, "", ""), "", hostName, address);
    }

    public ClientIdentity(ServiceKey service, String version, String hostName, String address) {
        this.service = service;
        String domain = service.name();
        origin = new Origin(service.toString(), hostName, address);
        Map<String, String> attributes = new TreeMap<>();
        attributes.put(ResourceAttributes.INSTANCE_ID, Long.toHexString(producer));
        attributes.put(ResourceAttributes.VERSION, version);
        attributes.put(ResourceAttributes.POD, System.getenv("KUBERNETES_SERVICE_HOST") == null ? "" : hostName);
        attributes.put("process.runtime.version", System.getProperty("java.version", ""));
        attributes.values().removeIf(String::isEmpty);
        resource = Collections.unmodifiableMap(attributes);
        appHeader = AppHeader.encode(domain);
        byte[] bytes = NetUtil.createByteArrayFromIpAddressString(address);
        int addressBits =
                bytes != null && bytes.length == 4 ? ByteBuffer.wrap(bytes).getInt() : address.hashCode();
        // CAT's form, with the random part where its Python client puts the process id. Ids travel in headers.
        idStem = String.format(
                Locale.ROOT, "%s-%08x.%d-", domain.replaceAll("[^\\w.-]", "_"), addressBits, producer >>> 16);
    }

    /** Does not use DNS, which could hold up the application's start. */
    public static ClientIdentity ofThisProcess(ServiceKey service, String version, String address) {
        String hostName = Stream.of(System.getenv("HOSTNAME"), System.getenv("COMPUTERNAME"), kernelHostName())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
        return new ClientIdentity(
                service, version, hostName, address.isEmpty() ? bestAddress(localAddresses()) : address);
    }

    private static @Nullable String kernelHostName() {
        try {
            return new String(Files.readAllBytes(Paths.get("/proc/sys/kernel/hostname")), UTF_8).trim();
        } catch (IOException notLinux) {
            return null;
        }
    }

    private static List<InetAddress> localAddresses() {
        List<InetAddress> addresses = new ArrayList<>();
        try {
            // Java 8 gives null where there are none.
            Enumeration<NetworkInterface> devices = NetworkInterface.getNetworkInterfaces();
            while (devices != null && devices.hasMoreElements()) {
                NetworkInterface device = devices.nextElement();
                // Every machine that runs Docker has the same address on its bridge.
                if (device.isUp() && !device.getName().matches("docker.*|br-.*|virbr.*")) {
                    addresses.addAll(Collections.list(device.getInetAddresses()));
                }
            }
        } catch (SocketException e) {
            addresses.add(InetAddress.getLoopbackAddress());
        }
        return addresses;
    }

    /** An address that others can see, IPv4 for choice. */
    static String bestAddress(List<InetAddress> addresses) {
        return addresses.stream()
                .min(Comparator.comparing(InetAddress::isLoopbackAddress)
                        .thenComparing(InetAddress::isLinkLocalAddress)
                        .thenComparing(address -> !(address instanceof Inet4Address)))
                .map(NetUtil::toAddressString)
                .orElse("127.0.0.1");
    }

    public MessageTree.Builder tree(Span root) {
        return MessageTree.builder(origin, root).resource(resource);
    }

    public String nextId(long millis) {
        HourPrefix known = prefix;
        long hour = millis / HOUR_MILLIS;
        if (known.hour != hour) {
            known = new HourPrefix(hour, idStem + hour + "-");
            prefix = known;
        }
        return known.text + lastIndex.incrementAndGet();
    }
}
