/**
 * A Logback appender that records errors and a trace's lines, and puts the trace id in the MDC, on the thread that logs. It
 * uses cat-client's {@code bridge}.
 */
package io.catamount.logback;
