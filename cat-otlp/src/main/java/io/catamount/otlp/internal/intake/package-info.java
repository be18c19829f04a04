/**
 * Turns each OTLP request into one block in the log, and restores the waiting spans and series after a restart. Safe
 * for any thread; requests are decoded one at a time. Uses the other packages of this module and cat-consumer's log,
 * and knows nothing of HTTP.
 */
package io.catamount.otlp.internal.intake;
