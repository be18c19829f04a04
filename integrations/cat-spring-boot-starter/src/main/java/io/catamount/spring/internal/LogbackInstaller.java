package io.catamount.spring.internal;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggerContextListener;
import ch.qos.logback.core.Appender;
import io.catamount.logback.CatAppender;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Keeps an appender on Logback's root logger while the application runs, unless its configuration has one. */
final class LogbackInstaller implements LoggerContextListener, AutoCloseable {
    private final CatAppender appender = new CatAppender();
    private final @Nullable LoggerContext logback;

    LogbackInstaller() {
        logback =
                LoggerFactory.getILoggerFactory() instanceof LoggerContext context && !hasOne(context) ? context : null;
        if (logback != null) {
            appender.setName("catamount");
            appender.setContext(logback);
            logback.addListener(this);
            onReset(logback);
        }
    }

    private static boolean hasOne(LoggerContext logback) {
        for (Logger logger : logback.getLoggerList()) {
            for (Iterator<Appender<ILoggingEvent>> each = logger.iteratorForAppenders(); each.hasNext(); ) {
                if (each.next() instanceof CatAppender) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A reload of the configuration drops every appender. */
    @Override
    public void onReset(LoggerContext context) {
        appender.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }

    @Override
    public boolean isResetResistant() {
        return true;
    }

    @Override
    public void onStart(LoggerContext context) {}

    @Override
    public void onStop(LoggerContext context) {}

    @Override
    public void onLevelChange(Logger logger, Level level) {}

    @Override
    public void close() {
        if (logback != null) {
            logback.removeListener(this);
            logback.getLogger(Logger.ROOT_LOGGER_NAME).detachAppender(appender);
            appender.stop();
        }
    }
}
