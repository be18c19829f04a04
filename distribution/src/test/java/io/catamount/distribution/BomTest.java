package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

class BomTest {
    private static final Path ROOT = Path.of(System.getProperty("catamount.root"));
    private static final Path BOM = ROOT.resolve("integrations/cat-bom");

    @Test
    void listsEveryPublishedModuleAndNoOther() throws Exception {
        // The other modules are tests, examples and the tarball.
        List<String> published = jarsUnder(ROOT).stream()
                .filter(jar -> jar.startsWith("cat-") && !jar.equals("cat-testkit"))
                .toList();

        assertThat(read(BOM, "//dependency/artifactId")).containsExactlyInAnyOrderElementsOf(published);
    }

    @Test
    void pinsNobodyElsesLibraries() throws Exception {
        assertThat(read(BOM, "//dependency/groupId")).containsOnly("io.catamount");
        assertThat(read(BOM, "/project/parent")).isEmpty();
    }

    @Test
    void givesThemTheProjectsVersion() throws Exception {
        assertThat(read(BOM, "/project/version")).isEqualTo(read(ROOT, "/project/version"));
        assertThat(read(BOM, "//dependency/version")).containsOnly("${project.version}");
    }

    private static List<String> jarsUnder(Path project) throws Exception {
        if (!read(project, "/project/packaging").contains("pom")) {
            return read(project, "/project/artifactId");
        }
        List<String> jars = new ArrayList<>();
        for (String module : read(project, "/project/modules/module")) {
            jars.addAll(jarsUnder(project.resolve(module)));
        }
        return jars;
    }

    private static List<String> read(Path project, String path) throws Exception {
        var pom = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(project.resolve("pom.xml").toFile());
        var nodes = (NodeList) XPathFactory.newDefaultInstance().newXPath().evaluate(path, pom, XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(i -> nodes.item(i).getTextContent())
                .toList();
    }
}
