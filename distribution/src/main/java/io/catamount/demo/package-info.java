/**
 * The demo: a simulated shop that reports to a server in the same process through real clients. One thread runs the whole
 * simulation. It uses cat-server, cat-client and the client's {@code bridge}.
 */
package io.catamount.demo;
