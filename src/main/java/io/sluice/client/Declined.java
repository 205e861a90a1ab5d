package io.sluice.client;

/** The service's final no to a request, in its own words. */
final class Declined extends Exception {
  Declined(String message) {
    super(message);
  }
}
