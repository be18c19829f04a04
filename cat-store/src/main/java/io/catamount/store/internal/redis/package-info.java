/**
 * The store mode {@code redis}, whose operations are in one Lua script. Calls block the caller's thread. Uses {@code
 * health}.
 */
package io.catamount.store.internal.redis;
