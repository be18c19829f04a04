package com.dianping.cat.message;

/** Something that happened, with no duration. */
public interface Event extends Message {}
