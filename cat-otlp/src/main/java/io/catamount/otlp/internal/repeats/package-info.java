/**
 * What lets a span, a point or an exception count once when it arrives again. It is bounded, and used under the intake's
 * lock. Uses {@code decode}.
 */
package io.catamount.otlp.internal.repeats;
