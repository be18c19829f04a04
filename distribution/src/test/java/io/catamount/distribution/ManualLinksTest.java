package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Links between the manual's pages, and the code's references to them, must survive a page's move or a new heading. */
class ManualLinksTest {
    private static final Path ROOT =
            Path.of(System.getProperty("catamount.root")).toAbsolutePath().normalize();
    private static final Path DOCS = ROOT.resolve("docs");

    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern DOCS_PATH = Pattern.compile("\\b(docs/[\\w/-]+\\.md(?:#[\\w-]+)?)");

    @Test
    void everyRelativeLinkAndAnchorResolves() throws IOException {
        List<Path> pages = new ArrayList<>(pages());
        pages.add(ROOT.resolve("README.md"));
        pages.add(ROOT.resolve("CHANGELOG.md"));
        List<Link> links = new ArrayList<>();
        for (Path page : pages) {
            links.addAll(linksOf(page));
        }

        assertAllResolve(links);
    }

    @Test
    void theManualLinksOnlyToWhatTheTarballHas() throws IOException {
        for (Path page : pages()) {
            // That page is read in a checkout.
            if (!page.endsWith("development.md")) {
                assertThat(linksOf(page))
                        .allMatch(link -> ROOT.relativize(link.target())
                                .getName(0)
                                .toString()
                                .matches("docs|deploy|README.md|CHANGELOG.md|LICENSE"));
            }
        }
    }

    @Test
    void everyPageThatTheCodeNamesExists() throws IOException {
        List<Link> links = new ArrayList<>();
        for (Path file : filesUnder(ROOT)) {
            String name = ROOT.relativize(file).toString();
            if (name.contains("src/main/") || name.startsWith("deploy/") || name.endsWith(".sh")) {
                // Any bytes can be read in this encoding, and the paths are ASCII.
                matches(DOCS_PATH, Files.readString(file, ISO_8859_1))
                        .forEach(target -> links.add(Link.of(file, ROOT, target)));
            }
        }

        assertAllResolve(links);
    }

    private record Link(Path source, Path target, String anchor) {
        static Link of(Path source, Path base, String text) {
            String[] parts = text.split("#", 2);
            return new Link(
                    source,
                    parts[0].isEmpty() ? source : base.resolve(parts[0]).normalize(),
                    parts.length > 1 ? parts[1] : "");
        }
    }

    private static void assertAllResolve(List<Link> links) throws IOException {
        List<Link> broken = new ArrayList<>();
        for (Link link : links) {
            if (!Files.exists(link.target())
                    || !(link.anchor().isEmpty() || anchorsOf(link.target()).contains(link.anchor()))) {
                broken.add(link);
            }
        }
        assertThat(links).isNotEmpty();
        assertThat(broken).isEmpty();
    }

    private static List<Link> linksOf(Path page) throws IOException {
        return matches(RELATIVE_LINK, proseOf(page)).stream()
                .map(target -> Link.of(page, page.getParent(), target))
                .toList();
    }

    /** As GitHub derives them from the headings. */
    private static List<String> anchorsOf(Path page) throws IOException {
        return matches(HEADING, proseOf(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String proseOf(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    private static List<Path> pages() throws IOException {
        return filesUnder(DOCS).stream()
                .filter(file -> file.toString().endsWith(".md"))
                .toList();
    }

    /** Leaves out hidden folders, and those that a build or a running server writes to meanwhile. */
    private static List<Path> filesUnder(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        Files.walkFileTree(folder, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                boolean skipped = !directory.equals(folder)
                        && directory.getFileName().toString().matches("\\..*|target|data|demo-data");
                return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                files.add(file);
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }
}
