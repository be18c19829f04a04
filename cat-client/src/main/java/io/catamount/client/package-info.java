/**
 * The client's public API: start at {@link io.catamount.client.Catamount}. Every type is safe for any thread, but for the
 * builder and a scope. It assembles the internal packages, of which only {@code bridge} and {@code http} use it in turn.
 */
package io.catamount.client;
