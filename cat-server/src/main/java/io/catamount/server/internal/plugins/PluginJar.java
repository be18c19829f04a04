package io.catamount.server.internal.plugins;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of one jar in the plug-ins' folder.
 *
 * @param analyzers the names of its reports; empty if there is a problem
 * @param senders the names of its types of sender; empty if there is a problem
 * @param problem why it was left out, if it was
 */
public record PluginJar(
        String file,
        List<String> analyzers,
        List<String> senders,
        @Nullable String problem) {}
