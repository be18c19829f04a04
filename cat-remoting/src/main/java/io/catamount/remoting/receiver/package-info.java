/**
 * The TCP port: it splits CAT's frames, builds blocks for a {@code MessageHandler}, and hands V1 connections to {@code
 * rpc}. All of it runs on Netty's I/O threads, which never block. Uses {@code codec} and {@code rpc}.
 */
package io.catamount.remoting.receiver;
