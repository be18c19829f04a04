/**
 * Names, limits and records incoming HTTP requests, for the servlet and Spring integrations; not an API. It runs on the
 * server's request threads. It uses the public types, {@code trace}, {@code flow} and {@code peer}.
 */
package io.catamount.client.internal.http;
