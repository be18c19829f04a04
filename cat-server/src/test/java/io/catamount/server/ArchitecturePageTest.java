package io.catamount.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the manual's architecture page true to the code. */
class ArchitecturePageTest {
    private static final Path PAGE = Path.of(System.getProperty("catamount.root"), "docs/internals/architecture.md");

    @ParameterizedTest
    @ValueSource(strings = {"A tree, from socket to report", "A query, from request to store"})
    void eachStepOfAPathIsConnectedToTheOneBefore(String heading) throws IOException {
        String section = Files.readString(PAGE).split("## " + heading, -1)[1].split("\n## ", -1)[0];
        List<JavaClass> steps =
                matches("\\| \\d+ \\| `(\\w+)`", section).map(this::named).toList();

        assertThat(steps).hasSizeBetween(2, 10);
        for (int i = 1; i < steps.size(); i++) {
            JavaClass step = steps.get(i);
            // A step may fetch from the one before, as a reader of the log does. A checkpoint fetches from the tasks.
            JavaClass before = step.getSimpleName().equals("Checkpointer") ? named("TaskGroup") : steps.get(i - 1);
            assertThat(uses(before, step) || uses(step, before))
                    .as("%s is connected to %s", before.getSimpleName(), step.getSimpleName())
                    .isTrue();
        }
    }

    @Test
    void everyClassThatThePageNamesExists() throws IOException {
        Set<String> elsewhere = Set.of("ArchitectureTest", "ResourceGuard", "RoutePredictor");
        assertThat(ArchitectureTest.PRODUCT.stream().map(JavaClass::getSimpleName))
                .containsAll(matches("`([A-Z][a-z]\\w+)`", Files.readString(PAGE))
                        .filter(name -> !elsewhere.contains(name))
                        .toList());
    }

    /** Directly or by an interface, and through no class outside the user's own package. */
    private static boolean uses(JavaClass user, JavaClass used) {
        Set<JavaClass> seen = new HashSet<>(Set.of(user));
        for (Deque<JavaClass> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
            for (Dependency dependency : open.remove().getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass();
                if (target.getName().startsWith("io.catamount") && used.isAssignableTo(target.getName())) {
                    return true;
                }
                if (target.getPackageName().equals(user.getPackageName()) && seen.add(target)) {
                    open.add(target);
                }
            }
        }
        return false;
    }

    private JavaClass named(String simpleName) {
        return ArchitectureTest.PRODUCT.stream()
                .filter(type -> type.isTopLevelClass() && type.getSimpleName().equals(simpleName))
                .findAny()
                .orElseThrow(() -> new AssertionError("There is no class " + simpleName));
    }

    private static Stream<String> matches(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }
}
