/** Traces and searches as callers see them. Immutable values. Uses only cat-common and {@code report}. */
package io.catamount.consumer.trace;
