package io.catamount.alerting.internal.engine;

import io.catamount.common.internal.input.Doc;

/** A rule that could not be evaluated in one domain, from one minute on. */
public record RuleFailure(
        String rule, String domain, @Doc(Doc.TIME) long since, String why) {}
