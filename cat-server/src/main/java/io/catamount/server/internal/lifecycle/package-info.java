/** The order in which the parts of a server stop. Safe for any thread. Uses only cat-common. */
package io.catamount.server.internal.lifecycle;
