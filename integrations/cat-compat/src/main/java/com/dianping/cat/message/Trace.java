package com.dianping.cat.message;

/** A line that shows in a trace and in no report. */
public interface Trace extends Message {}
