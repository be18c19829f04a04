/** Gives Log4j 2 the trace id, on the thread that logs; not an API. It uses cat-client's {@code bridge}. */
package io.catamount.log4j2.internal;
