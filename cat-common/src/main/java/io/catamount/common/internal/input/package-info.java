/**
 * Checks and cleans what people type into settings and documents, and names the field that is wrong. It has no threads or
 * shared state, and uses only the JDK.
 */
package io.catamount.common.internal.input;
