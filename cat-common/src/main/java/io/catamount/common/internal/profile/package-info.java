/**
 * Stack samples as they travel from a sampler to the server's log. Immutable, and so safe for any thread.
 * It uses {@code bytes}, {@code message} and the schema.
 */
package io.catamount.common.internal.profile;
