/**
 * The list of built-in analyzers, each of which has a package under {@code internal}. The module starts no threads,
 * does no I/O, and uses only cat-consumer and cat-common.
 */
package io.catamount.analyzers;
