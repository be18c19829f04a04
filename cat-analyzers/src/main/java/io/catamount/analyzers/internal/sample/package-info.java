/**
 * Takes a bounded sample of whole traces from the log, and links their trees into requests.
 * A scan's threads fill it. It uses {@code calls}, {@code problem} and {@code statistics}.
 */
package io.catamount.analyzers.internal.sample;
