package io.catamount.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.dianping.cat.Cat;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** Compares this jar with Dianping's, as the linker would see them. */
class ApiIT {
    private static final String PACKAGE = "com.dianping.cat.";

    @Test
    void whatIsOfferedLinksAsTheOriginalDoesAndTheGuideListsTheRest() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (Path jar : Jars.original()) {
            jars.add(jar.toUri().toURL());
        }
        List<String> rows = new ArrayList<>();
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (Class<?> ours : offeredClasses()) {
                Class<?> theirs = Class.forName(ours.getName(), false, loader);
                Map<String, String> offered = members(ours);
                Map<String, String> original = members(theirs);
                assertThat(ours.getModifiers()).as(ours.getName()).isEqualTo(theirs.getModifiers());
                assertThat(offered.keySet()).as(ours.getName()).isSubsetOf(original.keySet());
                for (Class<?> type : offeredClasses()) {
                    assertThat(type.isAssignableFrom(ours))
                            .as("%s is a %s", ours, type)
                            .isEqualTo(
                                    Class.forName(type.getName(), false, loader).isAssignableFrom(theirs));
                }
                rows.add(row(ours, offered, original));
            }
        }

        List<String> guide = Files.readAllLines(Path.of("../../docs/reference/cat-compat.md"));
        int start = guide.indexOf("| Class | Not offered |") + 2;
        assertThat(String.join(
                        "\n",
                        guide.stream()
                                .skip(start)
                                .takeWhile(line -> !line.isEmpty())
                                .toList()))
                .isEqualTo(String.join("\n", rows));
    }

    /** A member is given by its name, with its parameters if others of that name are offered. */
    private static String row(Class<?> type, Map<String, String> offered, Map<String, String> original) {
        Set<String> offeredNames = offered.values().stream().map(ApiIT::nameIn).collect(Collectors.toSet());
        String missing = original.entrySet().stream()
                .filter(member -> !offered.containsKey(member.getKey()))
                .map(Map.Entry::getValue)
                .map(member -> offeredNames.contains(nameIn(member)) ? member : nameIn(member))
                .distinct()
                .sorted()
                .map(member -> " `" + member + "`")
                .collect(Collectors.joining(","));
        return "| `" + type.getName().substring(PACKAGE.length()).replace('$', '.') + "` |" + missing + " |";
    }

    private static String nameIn(String member) {
        return member.replaceFirst("\\(.*", "");
    }

    private static List<Class<?>> offeredClasses() throws IOException {
        try (ZipFile jar = new ZipFile(Jars.of(Cat.class).toFile())) {
            return jar.stream()
                    .map(entry -> entry.getName().replace('/', '.'))
                    .filter(name -> name.startsWith(PACKAGE) && name.endsWith(".class"))
                    .map(name -> name.replaceFirst("\\.class$", ""))
                    .sorted()
                    .<Class<?>>map(ApiIT::load)
                    .filter(type -> Modifier.isPublic(type.getModifiers()))
                    .toList();
        }
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    /** From each public or protected member's exact form, with a constant's value, to its short one. */
    private static Map<String, String> members(Class<?> type) throws IllegalAccessException {
        Map<String, String> members = new TreeMap<>();
        for (Constructor<?> constructor : type.getConstructors()) {
            add(members, "", type.getSimpleName(), constructor);
        }
        for (Method method : type.getMethods()) {
            add(members, method.getReturnType().getName(), method.getName(), method);
        }
        for (Method method : type.getDeclaredMethods()) {
            if (Modifier.isProtected(method.getModifiers())) {
                add(members, method.getReturnType().getName(), method.getName(), method);
            }
        }
        for (Field field : type.getDeclaredFields()) {
            int modifiers = field.getModifiers();
            boolean constant = Modifier.isStatic(modifiers) && Modifier.isFinal(modifiers) && !field.isEnumConstant();
            if (Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers)) {
                members.put(field + (constant ? "=" + field.get(null) : ""), field.getName());
            }
        }
        return members;
    }

    private static void add(Map<String, String> members, String result, String name, Executable member) {
        Class<?>[] parameters = member.getParameterTypes();
        members.put(
                Modifier.isStatic(member.getModifiers()) + " " + result + " " + name + Arrays.toString(parameters),
                Stream.of(parameters).map(Class::getSimpleName).collect(Collectors.joining(", ", name + "(", ")")));
    }
}
