package io.catamount.client;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.catamount.client.internal.bridge.ClientAccess;
import io.catamount.client.internal.trace.Call;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How the client's packages may use each other. */
class ClientArchitectureTest {
    private static final String ROOT = "io.catamount.client";
    private static final String[] FOR_INTEGRATIONS = {ROOT + ".internal.bridge", ROOT + ".internal.http"};
    private static final JavaClasses CLIENT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/shaded/"))
            .importPackages(ROOT);

    @Test
    void internalPackagesHaveNoCycles() {
        slices().matching(ROOT + ".internal.(*)..").should().beFreeOfCycles().check(CLIENT);
    }

    @Test
    void onlyThePackagesForIntegrationsKnowThePublicTypes() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".internal..")
                .and()
                .resideOutsideOfPackages(FOR_INTEGRATIONS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ROOT, FOR_INTEGRATIONS[0], FOR_INTEGRATIONS[1])
                .check(CLIENT);
    }

    @Test
    void thePublicTypesKnowOnlyTheExtensionPointsOfThosePackages() {
        noClasses()
                .that()
                .resideInAPackage(ROOT)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        ".*\\.internal\\.(http\\.|bridge\\.(?!ClientAccess|InstanceSource|SimulatedProcess)).*")
                .check(CLIENT);
    }

    @Test
    void nothingIsReachedByReflection() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.lang.reflect", "java.lang.invoke")
                .orShould()
                .callMethod(Class.class, "forName", String.class)
                .orShould()
                .callMethod(Class.class, "forName", String.class, boolean.class, ClassLoader.class)
                .check(CLIENT);
    }

    @Test
    void onlyTheFacadeHasAStaticFieldThatCanChange() {
        fields().that()
                .areStatic()
                .and()
                .areNotDeclaredIn(Cat.class)
                .should()
                .beFinal()
                .check(CLIENT);
    }

    @Test
    void theBuilderInheritsNothingThatAnApplicationCouldUse() {
        assertThat(Stream.of(ClientAccess.class, PackageAccess.class)
                        .flatMap(type -> Stream.of(type.getDeclaredMethods(), type.getDeclaredFields()))
                        .flatMap(Stream::of))
                .isNotEmpty()
                .noneMatch(member -> Modifier.isPublic(member.getModifiers()));
    }

    @Test
    void thePublicMethodsAddNothingToTheSizeOfACall() {
        assertThat(CallTransaction.class).hasSuperclass(Call.class);
        assertThat(CallTransaction.class.getDeclaredFields()).isEmpty();
    }
}
