/**
 * JSON documents in a store's collections, in which features keep their users, rules and settings. Safe for any thread.
 * Uses only the {@code Store} interface, so it works in every mode.
 */
package io.catamount.store.internal.document;
