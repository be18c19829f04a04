package io.catamount.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The layering, and what each module must never hold. */
class ArchitectureTest {
    private static final String COMMON = "io.catamount.common..";
    private static final String REMOTING = "io.catamount.remoting..";
    private static final String CONSUMER = "io.catamount.consumer..";
    private static final String ANALYZERS = "io.catamount.analyzers..";
    private static final String SERVER = "io.catamount.server.internal..";
    private static final String IN_SERVER = "io.catamount.server.internal.";
    private static final String IN_CONSUMER = "io.catamount.consumer.internal.";
    private static final String[] ASSEMBLY = {IN_SERVER + "bootstrap", IN_SERVER + "cluster"};
    private static final String HTTP = "io\\.(netty|vertx)\\..*";
    private static final String IO =
            "java\\.(net|sql|nio\\.file|nio\\.channels)\\..*|java\\.io\\.(File|RandomAccessFile).*|io\\.(netty|vertx)\\..*";
    private static final String THREADS =
            "java\\.lang\\.Thread|java\\.util\\.Timer|java\\.util\\.concurrent\\.\\w*(Executor|ForkJoin|Future|Thread)\\w*|.*\\.NamedThreads";
    static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(
                    Stream.of("common", "remoting", "consumer", "analyzers", "store", "otlp", "alerting", "server")
                            .map(module -> "io.catamount." + module)
                            .toList());

    /** Maven keeps the modules apart. Each row is a package, and then those that must not use it. */
    @ParameterizedTest
    @CsvSource({
        "engine, query checkpoint period table log trace retention disk task",
        "query, checkpoint period table log trace retention",
        "checkpoint, period table log trace retention",
        "period, table log trace retention",
        "table, log trace retention",
        "trace, query checkpoint period table log retention"
    })
    void theConsumersPartsUseOnlyThoseBelowThem(String part, String below) {
        noClasses()
                .that()
                .resideInAnyPackage(Stream.of(below.split(" "))
                        .map(name -> IN_CONSUMER + name + "..")
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(IN_CONSUMER + part + "..")
                .check(PRODUCT);
    }

    @Test
    void noOtherModuleSeesHowTheConsumerCountsOrWritesFiles() {
        noClasses()
                .that()
                .resideOutsideOfPackage(CONSUMER)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(IN_CONSUMER + "(checkpoint|period|table|log\\.(file|segment|index))\\..*")
                .check(PRODUCT);
    }

    /** Only the packages that assemble a server know the engine's concrete classes. */
    @Test
    void featuresUseTheConsumerThroughItsInterface() {
        Set<String> allowed = Stream.of(
                        "engine: MessageConsumer MessageAnalyzerManager EngineState HistoryImporter",
                        "history: ImportableDefinition ImportedHour ImportedCalls GivenPercentiles",
                        "log: MessageLog LogCursor LogEntry LogPosition LogFollower BlockListener",
                        "log: TreeKeys UnreachableException",
                        "trace: TraceReader TraceIdParser IncomingLinks",
                        "retention: RetentionPolicy RetentionWatermarks RetentionClock AcceptedTimes DiskSpace",
                        "disk: FullDiskRecovery PrivateFiles",
                        "records: BuiltInDefinition RecordedDefinition Recorder CodeMap",
                        "scan: LogScanner ScanJob ScanBudget ScanResult ScanTurns BlockScan BlockReader SpanColumn FilterMatcher TextAttributes",
                        "access: Visibility ServiceSelection Restriction Team Teams ForbiddenException Glob GlobList",
                        "task: PeriodicTasks")
                .map(line -> line.split(": "))
                .flatMap(line -> Stream.of(line[1].split(" ")).map(name -> IN_CONSUMER + line[0] + "." + name))
                .collect(Collectors.toSet());
        noClasses()
                .that()
                .resideOutsideOfPackage(CONSUMER)
                .and()
                .resideOutsideOfPackages(ASSEMBLY)
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are behind the consumer's interface",
                        type -> type.getName().startsWith(IN_CONSUMER)
                                && !allowed.contains(type.getName().replaceAll("\\$.*", ""))))
                .check(PRODUCT);
    }

    @Test
    void featuresKnowNeitherTheClusterNorTheWiring() {
        noClasses()
                .that()
                .resideInAPackage(SERVER)
                .and()
                .resideOutsideOfPackages(ASSEMBLY)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ASSEMBLY)
                .check(PRODUCT);
    }

    @Test
    void webAndSettingsKnowNoFeature() {
        forbid(IN_SERVER + "web..", IN_SERVER + "(?!web\\.|settings\\.).*");
        forbid(IN_SERVER + "settings", IN_SERVER + "(?!settings\\.).*");
    }

    @Test
    void storesOtlpAndAlertingNeedNoHttpServer() {
        Stream.of("store", "otlp", "alerting").forEach(module -> forbid("io.catamount." + module + "..", HTTP));
    }

    @Test
    void aStoreDoesNotKnowWhatAReportMeans() {
        forbid("io.catamount.store..", "io\\.catamount\\.(analyzers|consumer\\.(analyzer|report|internal))\\..*");
    }

    @Test
    void onlyTheMemoryPlanReadsTheHeapsSize() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(MemoryPlan.class)
                .should()
                .callMethod(Runtime.class, "maxMemory")
                .check(PRODUCT);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(handWritten().map(JavaClass::getSimpleName)).doesNotHaveDuplicates();
    }

    @Test
    void everyPackageDescribesItself() throws IOException {
        Path root = Path.of(System.getProperty("catamount.root"));
        List<Path> sources;
        try (Stream<Path> modules = Files.list(root);
                Stream<Path> integrations = Files.list(root.resolve("integrations"))) {
            sources = Stream.concat(modules, integrations)
                    .filter(module -> !module.endsWith("cat-testkit") && !module.endsWith("cat-benchmarks"))
                    .map(module -> module.resolve("src/main/java"))
                    .filter(Files::isDirectory)
                    .toList();
        }
        assertThat(sources).isNotEmpty();
        for (Path source : sources) {
            try (Stream<Path> files = Files.walk(source)) {
                assertThat(files.filter(Files::isRegularFile)
                                .map(Path::getParent)
                                .distinct())
                        .allSatisfy(folder ->
                                assertThat(folder.resolve("package-info.java")).exists());
            }
        }
    }

    private static Stream<JavaClass> handWritten() {
        return PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .filter(type -> !type.getPackageName().endsWith(".schema")
                        && !type.getName().endsWith("package-info"));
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
    void analyzersKnowNeitherTablesNorPeriodsNorTheLog() {
        forbid(ANALYZERS, "io\\.catamount\\.consumer\\.internal\\.(table|log|period)\\.(?!BlockListener|TreeKeys).*");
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
