/**
 * Records the statements of a JDBC data source as {@code SQL} transactions, on the thread that runs them. It uses
 * cat-client.
 */
package io.catamount.jdbc;
