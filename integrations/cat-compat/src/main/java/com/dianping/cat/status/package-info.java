/** CAT's way to add figures to heartbeats. Extensions are read on the client's heartbeat thread. */
package com.dianping.cat.status;
