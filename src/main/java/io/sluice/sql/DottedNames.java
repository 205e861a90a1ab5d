package io.sluice.sql;

import io.sluice.sql.syntax.Lexer;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Token;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Finds dotted names in a text without parsing it. It takes any dialect, and refuses nothing. */
public final class DottedNames {
  private static final Set<String> JOINTS = Set.of(".", "-", ":");

  private DottedNames() {}

  /** Whether any name outside comments and strings passes the test, split at its dots. */
  public static boolean anyIn(String text, Predicate<List<String>> test) {
    Lexer lexer = new Lexer(text);
    StringBuilder path = new StringBuilder();
    boolean joined = false;
    try {
      while (true) {
        Token token = lexer.next();
        boolean joint = JOINTS.contains(token.word());
        if (!joined && !joint) {
          if (path.indexOf(".") >= 0 && test.test(List.of(path.toString().split("\\.", -1)))) {
            return true;
          }
          path.setLength(0);
        }
        if (token.kind() == Token.Kind.END && path.isEmpty()) {
          return false;
        }
        if (joint || token.isNameOrKeyword() || token.kind() == Token.Kind.INTEGER) {
          path.append(token.text());
        }
        joined = joint;
      }
    } catch (Mistake notGoogleSql) {
      return test.test(List.of(path.toString().split("\\.", -1)));
    }
  }

  /** Whether a part of a name is a location, as {@code region-us} is. */
  public static boolean isRegion(String part) {
    return part.toLowerCase(Locale.ROOT).startsWith("region-");
  }
}
