package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusedStartIT extends PackagedProduct {
    @ParameterizedTest
    @CsvSource({"--port,--http-port", "--http-port,--port"})
    void aTakenPortIsNamed(String takenFlag, String freeFlag) throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(taken.getLocalPort());

            assertThat(refusal(takenFlag, port, freeFlag, "0")).contains(port, "(" + takenFlag + ")");
        }
    }

    @Test
    void aSecondServerOnOneDataDirectoryLeavesTheFirstAlone() throws IOException {
        ServerProcess first = start();
        // Frozen, the first server keeps its lock, and its own writes cannot be taken for the second's.
        signal(first, "STOP");
        assertThat(refusal("--port=0", "--http-port=0")).contains("another server", data.toString());
        signal(first, "CONT");

        first.api().awaitReady();
    }

    @Test
    void anUnknownSettingIsNamed() throws IOException {
        assertThat(refusal("--port=0", "--http-port=0", "--disc-cap=1GB")).contains("disc-cap");
    }

    @Test
    void aNewerFormatIsNamed() throws IOException {
        start().terminate();
        Files.writeString(data.resolve("FORMAT"), "catamount 999\n");

        assertThat(refusal("--port=0", "--http-port=0")).contains("FORMAT", "999");
    }

    /** Checks that the server ends with one line and changes nothing, and returns the line. */
    private String refusal(String... flags) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("--data-dir", data.toString()));
        arguments.addAll(List.of(flags));
        Map<Path, String> before = fingerprints();

        Installation.Outcome outcome = Installation.run(installation.command("cat-server", Map.of(), arguments));

        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).hasLineCount(1).startsWith("cat-server: ");
        assertThat(fingerprints()).isEqualTo(before);
        return outcome.err();
    }

    private Map<Path, String> fingerprints() throws IOException {
        Map<Path, String> fingerprints = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(data.getParent())) {
            for (Path path : paths.toList()) {
                int content = Files.isRegularFile(path) ? Arrays.hashCode(Files.readAllBytes(path)) : 0;
                fingerprints.put(path, Files.getLastModifiedTime(path) + " " + content);
            }
        }
        return fingerprints;
    }

    private static void signal(ServerProcess server, String name) throws IOException {
        String command = "kill -" + name + " " + server.handle().pid();
        assertThat(Installation.run(new ProcessBuilder("sh", "-c", command)).status())
                .isZero();
    }
}
