package io.catamount.server.internal.plugins;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.catamount.common.internal.input.Doc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of one jar in the plug-ins' folder. A jar with a problem has no analyzers or senders. */
public record PluginJar(
        @JsonProperty("jar") String file,
        List<String> analyzers,
        @Doc("Its types of sender.") List<String> senders,
        @Doc("Why it was left out.") @Nullable String problem) {}
