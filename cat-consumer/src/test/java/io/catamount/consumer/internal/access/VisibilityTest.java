package io.catamount.consumer.internal.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.message.ServiceKey;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VisibilityTest {
    private static final List<String> PATTERNS = List.of("*", "a*", "ab", "*b", "b", "a*b");
    private static final List<String> TEXTS = List.of("a", "b", "ab", "ba", "aab");

    @Test
    void whatIsCoveredMatchesOnlyAllowedServices() {
        Random random = new Random(1);
        Supplier<String> pattern = () -> PATTERNS.get(random.nextInt(PATTERNS.size()));
        int covered = 0;
        for (int run = 0; run < 3_000; run++) {
            Visibility visibility = Visibility.of(
                    List.of(pattern.get(), pattern.get() + "/" + pattern.get()),
                    random.nextBoolean() ? List.of() : List.of(pattern.get()));
            ServiceSelection selection =
                    new ServiceSelection(pattern.get() + ", " + pattern.get(), pattern.get(), pattern.get());
            if (visibility.covers(selection)) {
                covered++;
                Visibility matched = new Visibility(List.of(selection));
                for (String name : TEXTS) {
                    for (String environment : TEXTS) {
                        for (String namespace : List.of("", "a", "b", "ab")) {
                            ServiceKey service = new ServiceKey(name, environment, namespace);
                            assertThat(!matched.allows(service) || visibility.allows(service))
                                    .as("%s %s %s", visibility.grants(), selection, service)
                                    .isTrue();
                        }
                    }
                }
            }
        }
        assertThat(covered).isBetween(100, 2_000);
    }

    @Test
    void aQualifiedNameIsNotCoveredByItsNamespacesSpelling() {
        assertThat(Visibility.of(List.of("pay*"), List.of()).covers(new ServiceSelection("payments/ledger", "*", "*")))
                .isFalse();
        assertThat(Visibility.of(List.of("payments/*"), List.of())
                        .covers(new ServiceSelection("payments/ledger", "*", "*")))
                .isTrue();
    }

    @Test
    void whatADefinitionLeavesOpenIsHeldToTheGrant() {
        Visibility staging = Visibility.of(List.of("shop", "pay-*"), List.of("staging"));

        assertThat(staging.narrow(new ServiceSelection("*", "*", "*")))
                .isEqualTo(new ServiceSelection("shop, pay-*", "staging", "*"));
        assertThatThrownBy(() -> staging.narrow(new ServiceSelection("shop", "production", "*")))
                .hasMessageContaining("goes beyond your services");
        assertThat(Visibility.of(List.of("a/*", "b/*"), List.of()).narrow(new ServiceSelection("*", "*", "*")))
                .isEqualTo(new ServiceSelection("a/*, b/*", "*", "*"));
        assertThat(staging.covers(new ServiceSelection("pay-x/*", "staging", "*")))
                .isFalse();
        assertThat(Visibility.of(List.of("*"), List.of("(none)")).allows("")).isFalse();
    }

    @Test
    void theMostExactPatternOwnsAService() {
        Teams teams = new Teams(Stream.of("*", "pay*", "pay-api")
                .map(domain -> new Team(
                        domain,
                        List.of(domain),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty()))
                .toList());

        assertThat(Stream.of("shop", "pay-web", "pay-api")
                        .map(name -> teams.ownerOf(ServiceKey.parse(name))
                                .orElseThrow()
                                .name()))
                .containsExactly("*", "pay*", "pay-api");
        assertThat(teams.audienceOf(ServiceKey.parse("pay-api")).allows("pay-web"))
                .isFalse();
        assertThat(teams.audienceOf(ServiceKey.parse("pay-web")).allows("pay-api"))
                .isTrue();
    }
}
