package io.catamount.log4j2;

import io.catamount.client.internal.bridge.LogRecorder;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Core;
import org.apache.logging.log4j.core.Filter;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.config.plugins.Plugin;
import org.apache.logging.log4j.core.config.plugins.PluginAttribute;
import org.apache.logging.log4j.core.config.plugins.PluginElement;
import org.apache.logging.log4j.core.config.plugins.PluginFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes problems of errors, and shows the lines of a request in its trace. It does not block, and belongs on the thread
 * that logs: behind an asynchronous logger or appender it sees the errors, but no trace.
 */
@Plugin(name = "Catamount", category = Core.CATEGORY_NAME, elementType = Appender.ELEMENT_TYPE, printObject = true)
public final class CatAppender extends AbstractAppender {
    private CatAppender(String name, @Nullable Filter filter) {
        super(name, filter, null, true, Property.EMPTY_ARRAY);
    }

    @PluginFactory
    public static CatAppender create(
            @PluginAttribute(value = "name", defaultString = "Catamount") String name,
            @PluginElement("Filter") @Nullable Filter filter) {
        return new CatAppender(name, filter);
    }

    @Override
    public void append(LogEvent event) {
        LogRecorder.record(
                event.getLevel().name(),
                event.getLevel().isMoreSpecificThan(Level.ERROR),
                event.getLoggerName(),
                () -> event.getMessage().getFormattedMessage(),
                event.getThrown());
    }
}
