package io.sluice.model;

import java.util.Locale;
import java.util.regex.Pattern;

/** Where jobs run. {@code US}, {@code us} and {@code region-us} are one location, {@code US}. */
public record Location(String name) implements Comparable<Location> {
  private static final Pattern FORM = Pattern.compile("[A-Za-z][A-Za-z0-9-]{0,62}(?<!-)");
  private static final String REGION_PREFIX = "region-";

  public static final Location US = new Location("US");

  public Location {
    checkForm(name);
    name = name.toLowerCase(Locale.ROOT);
    while (name.startsWith(REGION_PREFIX)) {
      name = name.substring(REGION_PREFIX.length());
      checkForm(name);
    }
    if (name.equals("us") || name.equals("eu")) {
      name = name.toUpperCase(Locale.ROOT);
    }
  }

  private static void checkForm(String name) {
    Checks.matches("location", name, FORM, "use a name such as US, EU or europe-west1");
  }

  @Override
  public int compareTo(Location other) {
    return name.compareTo(other.name);
  }

  @Override
  public String toString() {
    return name;
  }
}
