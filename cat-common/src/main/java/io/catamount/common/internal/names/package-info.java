/**
 * Folds the ids and literals in names, alike for reports and for the client's limits. Immutable, and so safe for any thread.
 * It uses {@code internal} and the schema.
 */
package io.catamount.common.internal.names;
