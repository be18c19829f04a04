package com.dianping.cat.message;

/** A report of a process's state, whose data is XML. */
public interface Heartbeat extends Message {}
