package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Gives the client the settings under {@code cat}, from wherever Spring finds them. */
final class ClientProperties {
    private ClientProperties() {}

    static CatamountBuilder read(Environment environment) {
        Binder binder = Binder.get(environment);
        String domain = Stream.of("cat.domain", "spring.application.name")
                .map(name -> binder.bind(name, String.class).orElse(""))
                .filter(StringUtils::hasText)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "Catamount needs the application's name: set spring.application.name or cat.domain, or else cat.enabled=false"));
        CatamountBuilder builder = Catamount.builder().domain(domain);
        Deployment deployment = new Deployment(environment);
        deployment.version().ifPresent(builder::version);
        deployment.environment().ifPresent(builder::environment);
        deployment.namespace().ifPresent(builder::namespace);
        binder.bind("cat.servers", Bindable.listOf(String.class))
                .ifBound(servers -> builder.servers(String.join(",", servers)));
        binder.bind("cat.environment", String.class).ifBound(builder::environment);
        binder.bind("cat.namespace", String.class).ifBound(builder::namespace);
        binder.bind("cat.service-version", String.class).ifBound(builder::version);
        binder.bind("cat.address", String.class).ifBound(builder::address);
        binder.bind("cat.ingest-token", String.class).ifBound(builder::ingestToken);
        binder.bind("cat.tls", Boolean.class).ifBound(builder::tls);
        binder.bind("cat.tls-trust", String.class).ifBound(file -> builder.tlsTrust(Path.of(file)));
        binder.bind("cat.client-sample", Double.class).ifBound(builder::clientSample);
        binder.bind("cat.slow-millis", Long.class).ifBound(builder::slowMillis);
        binder.bind("cat.profile", Boolean.class).ifBound(builder::profile);
        binder.bind("cat.memory-mb", Integer.class).ifBound(builder::memoryMb);
        binder.bind("cat.close-millis", Long.class).ifBound(builder::closeMillis);
        binder.bind("cat.mask", Boolean.class).ifBound(builder::mask);
        binder.bind("cat.mask-keys", Bindable.listOf(String.class))
                .ifBound(keys -> builder.maskKeys(String.join(",", keys)));
        binder.bind("cat.own-hosts", Bindable.listOf(String.class))
                .ifBound(hosts -> builder.ownHosts(String.join(",", hosts)));
        // YAML reads off as false.
        binder.bind("cat.limits-file", String.class)
                .ifBound(file -> builder.limitsFile(file.equals("false") ? "off" : file));
        return builder;
    }
}
