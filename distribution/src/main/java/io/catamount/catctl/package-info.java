/**
 * The command line, {@code bin/catctl}: a class for each command, and views that lay the API's answers out for a terminal.
 * It runs on one thread and talks to a server by HTTP. Only the commands on stopped servers' data use the stores and the log.
 */
package io.catamount.catctl;
