package io.catamount.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A program written against a release must keep working, so no released line of {@code public-api.txt} may go. Nothing is added by
 * accident either: to publish more, copy the file from {@code target}, and check that its diff only adds lines.
 */
class PublicApiTest {
    private static final Path RELEASED = Path.of("src/test/releases/public-api.txt");

    private static final List<String> API = new ClassFileImporter()
                    .withImportOption(location -> !location.contains("/internal/")
                            && !location.contains("/schema/")
                            && !location.contains("/shaded/"))
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages(Stream.of("common", "remoting", "consumer", "analyzers", "server", "client")
                            .map("io.catamount."::concat)
                            .toList())
                    .stream()
                    .map(JavaClass::reflect)
                    .filter(PublicApiTest::isVisible)
                    .sorted(Comparator.comparing(Class::getName))
                    .flatMap(PublicApiTest::describe)
                    .toList();

    @Test
    void isAsReleased() throws IOException {
        Files.write(Path.of("target", "public-api.txt"), API);
        assertThat(API).containsExactlyInAnyOrderElementsOf(Files.readAllLines(RELEASED));
    }

    @Test
    void namesNothingInternal() {
        assertThat(API).isNotEmpty().noneMatch(line -> line.contains(".internal."));
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<String> describe(Class<?> type) {
        String supertypes = Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .filter(supertype -> isVisible(supertype) && supertype != Object.class)
                .map(supertype -> " : " + supertype.getName())
                .collect(Collectors.joining());
        Stream<String> members = Stream.of(
                        members(type.getDeclaredFields(), java.lang.reflect.Field::toGenericString),
                        members(type.getDeclaredConstructors(), java.lang.reflect.Constructor::toGenericString),
                        members(type.getDeclaredMethods(), java.lang.reflect.Method::toGenericString))
                .flatMap(Function.identity())
                .sorted();
        return Stream.concat(Stream.of(type.toGenericString() + supertypes), members)
                .map(line ->
                        line.replaceAll("^public |io\\.catamount\\.|java\\.(lang|util)\\.|synchronized |sealed ", ""));
    }

    private static <M extends Member> Stream<String> members(M[] all, Function<M, String> signature) {
        return Stream.of(all)
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .filter(member -> !member.getName().matches("equals|hashCode|toString"))
                .map(signature);
    }
}
