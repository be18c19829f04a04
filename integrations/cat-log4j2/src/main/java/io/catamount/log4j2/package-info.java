/**
 * A Log4j 2 appender that records errors and a trace's lines, on the thread that logs. It uses cat-client's {@code bridge}.
 */
package io.catamount.log4j2;
