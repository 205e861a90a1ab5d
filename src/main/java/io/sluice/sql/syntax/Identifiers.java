package io.sluice.sql.syntax;

import java.util.Locale;

/** The names of columns, aliases, windows and variables. */
public final class Identifiers {
  private Identifiers() {}

  /** Names are the same in any letter case. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
