package io.catamount.testkit.engines;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

public final class Redis extends StoreServer {
    private final List<String> options;

    /** It persists every write, unless these options say otherwise. */
    public Redis(String... options) throws IOException {
        this.options = List.of(options);
        start();
    }

    @Override
    protected List<String> command() {
        return Stream.concat(
                        Stream.of(
                                executable("redis-server"),
                                "--bind",
                                "127.0.0.1",
                                "--port",
                                Integer.toString(port),
                                "--requirepass",
                                "s3cret",
                                "--databases",
                                "100",
                                "--save",
                                "",
                                "--appendonly",
                                "yes",
                                "--appendfsync",
                                "always"),
                        options.stream())
                .toList();
    }

    @Override
    protected String readyLine() {
        return "Ready to accept connections";
    }

    @Override
    protected String create(int number) {
        return "redis://:s3cret@127.0.0.1:" + port + "/" + number;
    }
}
