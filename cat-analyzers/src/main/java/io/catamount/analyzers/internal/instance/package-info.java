/**
 * The instance report, and which processes are reporting, silent or retired.
 *
 * <p>The analyzer runs on its task's thread, and the rest on its callers'. It reads only reports.
 */
package io.catamount.analyzers.internal.instance;
