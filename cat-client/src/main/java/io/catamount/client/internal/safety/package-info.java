/**
 * Keeps the application's values and the client's own failures from harming the application: bounded text, and a throttled
 * log. Safe for any thread. It uses no other package of the client.
 */
package io.catamount.client.internal.safety;
