package io.catamount.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import org.junit.jupiter.api.Test;

/** The layering, and what each module must never hold. */
class ArchitectureTest {
    private static final String COMMON = "io.catamount.common..";
    private static final String REMOTING = "io.catamount.remoting..";
    private static final String CONSUMER = "io.catamount.consumer..";
    private static final String ANALYZERS = "io.catamount.analyzers..";
    private static final String SERVER = "io.catamount.server..";
    private static final String IO =
            "java\\.(net|sql|nio\\.file|nio\\.channels)\\..*|java\\.io\\.(File|RandomAccessFile).*|io\\.(netty|vertx)\\..*";
    private static final String THREADS =
            "java\\.lang\\.Thread|java\\.util\\.Timer|java\\.util\\.concurrent\\.\\w*(Executor|ForkJoin|Future|Thread)\\w*|.*\\.NamedThreads";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(
                    "io.catamount.common",
                    "io.catamount.remoting",
                    "io.catamount.consumer",
                    "io.catamount.analyzers",
                    "io.catamount.server");

    @Test
    void aModuleUsesOnlyThoseBelowIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("common")
                .definedBy(COMMON)
                .layer("remoting")
                .definedBy(REMOTING)
                .layer("consumer")
                .definedBy(CONSUMER)
                .layer("analyzers")
                .definedBy(ANALYZERS)
                .layer("server")
                .definedBy(SERVER)
                .whereLayer("server")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("analyzers")
                .mayOnlyBeAccessedByLayers("server")
                .whereLayer("remoting")
                .mayOnlyBeAccessedByLayers("server")
                .whereLayer("consumer")
                .mayOnlyBeAccessedByLayers("analyzers", "server")
                .check(PRODUCT);
    }

    @Test
    void commonDoesNoIo() {
        forbid(COMMON, IO);
    }

    @Test
    void thereIsNoUtilsDrawer() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..utils..")
                .orShould()
                .haveNameMatching(".*(Utils?|Helpers?)")
                .check(PRODUCT);
    }

    @Test
    void remotingDoesNotKnowWhatAMessageMeans() {
        forbid(REMOTING, "io\\.catamount\\.common\\.(block\\.Calls|histogram\\..*|schema\\.Aggregate.*)");
    }

    @Test
    void theConsumerKnowsNeitherNettyNorSql() {
        forbid(CONSUMER, "(io\\.netty|io\\.vertx|javax?\\.sql|org\\.sqlite)\\..*");
    }

    @Test
    void theConsumerHoldsNoConcreteAnalyzer() {
        noClasses()
                .that()
                .resideInAPackage(CONSUMER)
                .should()
                .implement(AnalyzerDefinition.class)
                .orShould()
                .implement(MessageAnalyzer.class)
                .check(PRODUCT);
    }

    @Test
    void analyzersHaveNoIoOrThreads() {
        forbid(ANALYZERS, IO + "|" + THREADS);
    }

    @Test
    void analyzersUseOnlyWhatAPlugInCould() {
        forbid(ANALYZERS, "io\\.catamount\\.consumer\\.internal\\.(table|log|period)\\..*");
    }

    @Test
    void theServerDoesNotAggregate() {
        forbid(
                SERVER,
                "io\\.catamount\\.(common\\.(histogram\\..*|block\\.(Calls|Spans))|consumer\\.(analyzer\\.Cell|internal\\.table\\..*))");
    }

    @Test
    void noStaticFieldCanChange() {
        // The compiler and protoc make some of their own.
        fields().that()
                .areStatic()
                .and()
                .haveNameNotMatching(".*\\$.*")
                .and(DescribedPredicate.describe(
                        "are not generated",
                        (JavaField field) -> !field.getOwner().getPackageName().endsWith(".schema")))
                .should()
                .beFinal()
                .andShould()
                .notHaveRawType(
                        DescribedPredicate.describe(
                                "a mutable holder",
                                type -> type.getName()
                                        .matches(
                                                "java\\.util\\.(concurrent\\.(atomic\\.(?!.*FieldUpdater).*|Concurrent.*)|(Array|Hash|Tree|Linked).*)")))
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.catamount.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    private static void forbid(String module, String classNames) {
        noClasses()
                .that()
                .resideInAPackage(module)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(classNames)
                .check(PRODUCT);
    }
}
