/**
 * Backup, restore and migration between stores, and the guard that keeps a server off a store that was replaced. All
 * run on the caller's thread, through {@code PortableStore} and {@code location}.
 */
package io.catamount.store.internal.backup;
