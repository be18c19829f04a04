/**
 * The MCP server, whose read-only tools let an assistant question this one. Each tool asks the HTTP API's own routes by inner
 * calls, and shortens what they answer. Handlers run on the tool-call threads. It uses {@code web}, {@code dashboards} and
 * MCP's Java SDK.
 */
package io.catamount.server.internal.mcp;
