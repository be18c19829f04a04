package com.dianping.cat.message;

/** A business figure, whose status is its kind and whose data is its value. */
public interface Metric extends Message {}
