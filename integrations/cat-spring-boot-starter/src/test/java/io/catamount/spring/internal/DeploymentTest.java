package io.catamount.spring.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class DeploymentTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   other | x | none none
   spring.application.version | 1.4.0 | 1.4.0 none
   APP_VERSION | 7 | 7 none
   otel.resource.attributes | service.version=1.0+b%2C1, deployment.environment.name = staging | 1.0+b,1 staging
   spring.profiles.active | mysql,prod | none prod
   spring.profiles.active | mysql | none none
   DD_ENV | qa | none qa
   APP_ENV | ${unset} | none none
   """)
    void theVersionAndTheEnvironmentNeedNoSettingOfOurs(String key, String value, String expected) {
        StandardEnvironment settings = new StandardEnvironment();
        settings.getPropertySources().remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
        settings.getPropertySources().addFirst(new MapPropertySource("test", Map.of(key, value)));
        Deployment deployment = new Deployment(settings);

        assertThat(deployment.version().orElse("none") + " "
                        + deployment.environment().orElse("none"))
                .isEqualTo(expected);
    }
}
