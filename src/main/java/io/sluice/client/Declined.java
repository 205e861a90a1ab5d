package io.sluice.client;

import java.net.HttpURLConnection;

/** The service's final no to a request, in its own words. */
final class Declined extends Exception {
  private final int status;

  Declined(int status, String message) {
    super(message);
    this.status = status;
  }

  boolean isDuplicate() {
    return status == HttpURLConnection.HTTP_CONFLICT;
  }
}
