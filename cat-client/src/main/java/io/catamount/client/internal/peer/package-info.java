/**
 * Tells the company's own hosts from third parties, and lets services exchange their names. Immutable, and so safe for any
 * thread. It uses no other package of the client.
 */
package io.catamount.client.internal.peer;
