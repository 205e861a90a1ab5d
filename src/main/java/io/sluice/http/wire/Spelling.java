package io.sluice.http.wire;

/** Google's clients write a name in camelCase or in snake_case, as each sees fit. */
public final class Spelling {
  private Spelling() {}

  /** Whether a name that was sent is a spelling of one in camelCase. */
  public static boolean same(String sent, String camelCase) {
    return sent.replace("_", "").equalsIgnoreCase(camelCase);
  }
}
