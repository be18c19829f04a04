package com.dianping.cat.log4j;

import com.dianping.cat.Cat;
import com.dianping.cat.message.Message;
import io.catamount.compat.internal.Client;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.spi.LoggingEvent;
import org.apache.log4j.spi.ThrowableInformation;

/** For Log4j 1: records the exceptions of errors, and in trace mode the lines of lower levels. */
public class CatAppender extends AppenderSkeleton {
    @Override
    protected void append(LoggingEvent event) {
        ThrowableInformation thrown = event.getThrowableInformation();
        // Until the client runs there is no trace mode, and a line must not start it before the application does.
        try {
            if (!event.getLevel().isGreaterOrEqual(Level.ERROR)) {
                if (Client.isRunning() && Cat.getManager().isTraceMode()) {
                    String cause = thrown == null ? "" : "\n" + String.join("\n", thrown.getThrowableStrRep());
                    Cat.logTrace(
                            "Log4j", event.getLevel().toString(), Message.SUCCESS, event.getRenderedMessage() + cause);
                }
            } else if (thrown != null && !String.valueOf(event.getLoggerName()).startsWith("io.catamount.client")) {
                Cat.logError(event.getRenderedMessage(), thrown.getThrowable());
            }
        } catch (RuntimeException e) {
            Client.note("formatting a log line", e);
        }
    }

    @Override
    public boolean requiresLayout() {
        return false;
    }

    @Override
    public void close() {}
}
