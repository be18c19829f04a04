/**
 * What a report is made of, built in or plug-in: its dimensions, its mergeable {@code Cell}, and the analyzer that
 * counts into it. The engine calls each analyzer instance on one thread at a time. Uses cat-common and {@code names}.
 */
package io.catamount.consumer.analyzer;
