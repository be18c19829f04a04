/**
 * The store modes {@code file} (SQLite) and {@code db} (PostgreSQL, MySQL, MariaDB), with their schema migrations.
 * Calls block the caller's thread. Uses {@code health}.
 */
package io.catamount.store.internal.sql;
