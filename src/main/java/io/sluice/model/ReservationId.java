package io.sluice.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A reservation's admin project, location and name, written {@code admin:US.prod}. */
public record ReservationId(ProjectId project, Location location, String name) implements PoolId {
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,63}(?<!-)");
  private static final Pattern LABEL = Pattern.compile("(.+):([^:.]+)\\.([^:.]+)");

  public ReservationId {
    Checks.matches(
        "reservation name",
        name,
        NAME,
        "use up to 64 lower-case letters, digits and inner dashes, starting with a letter");
  }

  public static ReservationId parse(String label) {
    Matcher parts = LABEL.matcher(label);
    if (!parts.matches()) {
      throw Refusal.invalid(
          "Invalid reservation id %s: it must look like ADMIN_PROJECT:US.NAME."
              .formatted(Refusal.quote(label)));
    }
    return new ReservationId(
        new ProjectId(parts.group(1)), new Location(parts.group(2)), parts.group(3));
  }

  /** Tells a reservation's label from an on-demand project's, which may hold a colon too. */
  public static boolean isLabel(String label) {
    return LABEL.matcher(label).matches();
  }

  public RegionalProject admin() {
    return new RegionalProject(project, location);
  }

  /** Whether this is the pseudo-reservation whose assignees run on demand. */
  public boolean isNone() {
    return name.equals("none");
  }

  @Override
  public String label() {
    return project + ":" + location + "." + name;
  }

  @Override
  public String toString() {
    return label();
  }
}
