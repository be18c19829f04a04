/** Validates the rules of flow control, alike on the server and in the client. It has no state, and uses only the schema. */
package io.catamount.common.internal.limits;
