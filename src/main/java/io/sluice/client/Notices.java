package io.sluice.client;

import java.io.PrintWriter;

/** What {@code run} tells its user. None of it goes to standard output, which is the command's. */
final class Notices {
  private final PrintWriter err;
  private String lastStatus = "";

  Notices(PrintWriter err) {
    this.err = err;
  }

  void say(String message) {
    err.println("sluice: " + message);
    err.flush();
  }

  /** Says how things stand, unless they stood so before. */
  void status(String status) {
    if (!status.equals(lastStatus)) {
      lastStatus = status;
      say(status);
    }
  }

  /** Closes a wait that the user was told of. */
  void waitIsOver() {
    if (!lastStatus.isEmpty()) {
      say("Starting the command.");
    }
  }
}
