package io.sluice.cli.config;

/** A fault in the configuration, whose message already says where it is. */
public final class Misconfiguration extends RuntimeException {
  Misconfiguration(String place, String problem) {
    super(place + ": " + problem, null, false, false);
  }
}
