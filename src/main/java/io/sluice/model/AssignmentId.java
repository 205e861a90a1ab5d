package io.sluice.model;

import java.util.regex.Pattern;

/** An assignment's name within its reservation. */
public record AssignmentId(ReservationId reservation, String name) {
  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,63}(?<!-)");

  public AssignmentId {
    Checks.matches(
        "assignment id", name, NAME, "use up to 64 lower-case letters, digits and inner dashes");
  }

  @Override
  public String toString() {
    return reservation + "." + name;
  }
}
