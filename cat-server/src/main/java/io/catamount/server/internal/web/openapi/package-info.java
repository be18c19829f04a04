/**
 * Generates the OpenAPI document from the routes' declarations and the records that they take and answer with. It has no
 * threads, and uses only Jackson and the {@code Doc} annotation. The console's types are generated from the document in turn,
 * by {@code ConsoleTypesTest}.
 */
package io.catamount.server.internal.web.openapi;
