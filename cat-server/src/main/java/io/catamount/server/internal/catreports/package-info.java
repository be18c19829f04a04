/**
 * CAT's report URLs under {@code /cat/r}, answered in CAT's XML and JSON from our reports, with a class for each page.
 * Pages are built one at a time on the query threads. It uses {@code web} and cat-analyzers.
 */
package io.catamount.server.internal.catreports;
