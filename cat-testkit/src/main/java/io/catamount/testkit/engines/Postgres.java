package io.catamount.testkit.engines;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

public final class Postgres extends StoreServer {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    public Postgres() throws IOException {
        if (ROOT) {
            run(List.of("chown", "nobody", folder.toString()));
        }
        initialise(
                unprivileged(
                        "initdb",
                        "--pgdata=data",
                        "--username=cat",
                        "--auth=trust",
                        "--no-sync",
                        "--no-locale",
                        "--encoding=UTF8"),
                versionOf("initdb"));
        start();
    }

    /** It refuses to run as root. */
    private static List<String> unprivileged(String program, String... arguments) {
        return Stream.of(
                        ROOT
                                ? Stream.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
                                : Stream.<String>empty(),
                        Stream.of(executable(program)),
                        Stream.of(arguments))
                .flatMap(words -> words)
                .toList();
    }

    @Override
    protected List<String> command() {
        // -F turns fsync off, as tests kill the process and never the machine.
        return unprivileged("postgres", "-F", "-D", "data", "-p", Integer.toString(port), "-h", "127.0.0.1", "-k", "");
    }

    @Override
    protected String readyLine() {
        return "ready to accept connections";
    }

    @Override
    protected String create(int number) {
        String server = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=cat&password=s3cret";
        execute(server, "CREATE SCHEMA store" + number);
        return server + "&currentSchema=store" + number;
    }

    /** Its own way to crash, which takes its children too. */
    @Override
    public void stop() {
        signal("QUIT");
    }
}
