package io.catamount.server.internal.catreports;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Remote calls by local host, remote host and method. */
final class CrossPage implements CatReportPage {
    /** What CAT calls the other end, which end is ours, and whose measurements it gives. */
    private enum Role {
        SERVER("Pigeon.Server", "PigeonCall", "caller", "callee", "client"),
        CLIENT("Pigeon.Client", "PigeonService", "callee", "caller", "server"),
        CALLER("Pigeon.Caller", "PigeonCall", "callee", "caller", "client");

        final String label;
        final String type;
        final String local;
        final String remote;
        final String side;

        Role(String label, String type, String local, String remote, String side) {
            this.label = label;
            this.type = type;
            this.local = local;
            this.remote = remote;
            this.side = side;
        }
    }

    @Override
    public CatElement report(CatPageRequest request) {
        CatRows pairs = request.rows("cross", request.query(Map.of(), "caller", "callee", "callerHost", "calleeHost"));
        Map<String, List<CatElement>> remotesByHost = new TreeMap<>();
        for (Role role : Role.values()) {
            String hostDimension = role.local + "Host";
            Map<String, String> ours = request.atIp(hostDimension, Map.of(role.local, request.domain()));
            Function<CatRow, CatRows> methodsOf = request.rows(
                            "cross", request.query(ours, role.remote, "method", "callerHost", "calleeHost"))
                    .where(row -> row.has(role.side))
                    .matching("caller", "callee", "callerHost", "calleeHost");
            for (CatRow pair : pairs.list()) {
                if (pair.has(role.side) && pair.key(role.local).equals(request.domain())) {
                    remotesByHost
                            .computeIfAbsent(pair.key(hostDimension), host -> new ArrayList<>())
                            .add(remote(role, pair, methodsOf.apply(pair)));
                }
            }
        }
        return request.report()
                .texts("ips", "ip", remotesByHost.keySet().stream())
                .children(
                        "locals",
                        "local",
                        remotesByHost.entrySet().stream()
                                .filter(local -> request.wants(local.getKey()))
                                .map(local -> new CatElement()
                                        .with("id", local.getKey())
                                        .children("remotes", "remote", local.getValue().stream())));
    }

    private static CatElement remote(Role role, CatRow pair, CatRows methods) {
        String address = pair.key(role.remote + "Host");
        return new CatElement()
                .with("id", address + ":" + role.label)
                .with("role", role.label)
                .with("app", pair.key(role.remote))
                .with("ip", address)
                .child(
                        "type",
                        figures(role.type, pair.part(role.side))
                                .children(
                                        "names",
                                        "name",
                                        methods.map(row -> figures(row.key("method"), row.part(role.side)))));
    }

    private static CatElement figures(String id, CatRow calls) {
        return new CatElement()
                .with("id", id)
                .with("totalCount", calls.count("count"))
                .with("failCount", calls.count("failures"))
                .with("failPercent", calls.failPercent(), 2)
                .with("avg", calls.meanMs(), 2)
                .with("sum", calls.number("sumMs"), 2)
                .with("tps", calls.number("perSecond"), 2);
    }
}
