/**
 * Opens the store that a mode and a URL name. It has no state or threads, and is the only package that knows both
 * {@code sql} and {@code redis}.
 */
package io.catamount.store.internal.location;
