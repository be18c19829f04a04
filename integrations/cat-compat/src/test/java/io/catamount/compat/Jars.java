package io.catamount.compat;

import com.dianping.cat.Cat;
import io.catamount.client.Catamount;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.catalina.startup.Tomcat;

/** The class paths of an application on Dianping's client, and of the same after the swap. */
final class Jars {
    private Jars() {}

    static List<Path> original() throws IOException {
        try (Stream<Path> jars = Files.list(Path.of(System.getProperty("catamount.catClientJars")))) {
            return withFrameworks(jars);
        }
    }

    static List<Path> swapped() {
        return withFrameworks(Stream.of(of(Cat.class), of(Catamount.class)));
    }

    private static List<Path> withFrameworks(Stream<Path> client) {
        Stream<Class<?>> frameworks =
                Stream.of(Tomcat.class, javax.annotation.Resource.class, org.apache.log4j.Logger.class);
        return Stream.concat(client, frameworks.map(Jars::of)).toList();
    }

    static Path of(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    static String join(List<Path> paths) {
        return paths.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }
}
