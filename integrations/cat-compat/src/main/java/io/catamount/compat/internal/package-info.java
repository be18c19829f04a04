/**
 * Starts cat-client from CAT's files and settings, and holds the instance behind CAT's API; not an API itself. Safe for any
 * thread. It uses cat-client and its {@code bridge}.
 */
package io.catamount.compat.internal;
