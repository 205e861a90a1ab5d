package io.sluice.sql.syntax;

import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes what stands between the quotes of a literal or a name. */
public final class Escapes {
  private static final String LETTERS = "abfnrtv\\?\"'`";
  private static final String MEANINGS = "\007\b\f\n\r\t\013\\?\"'`";
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:([0-3][0-7]{2})|([xX]\\p{XDigit}{2}|u\\p{XDigit}{4}|U00\\p{XDigit}{6})|.)",
          Pattern.DOTALL);

  private Escapes() {}

  /** Bytes come back as one Latin-1 character each. */
  static String decode(String body, boolean raw, boolean bytes) {
    requireUnicode(body);
    String text =
        bytes
            ? new String(body.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1)
            : body;
    if (raw || text.indexOf('\\') < 0) {
      return text;
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(escape -> Matcher.quoteReplacement(Character.toString(meaning(escape, bytes))));
  }

  public static void requireUnicode(String text) {
    if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw new Mistake("A string holds half of a surrogate pair");
    }
  }

  private static int meaning(MatchResult escape, boolean bytes) {
    if (escape.group(1) != null) {
      return Integer.parseInt(escape.group(1), 8);
    }
    String hex = escape.group(2);
    if (hex != null) {
      int code = Integer.parseInt(hex.substring(1), 16);
      boolean character =
          Character.isValidCodePoint(code) && Character.getType(code) != Character.SURROGATE;
      if (bytes ? hex.length() == 3 : character) {
        return code;
      }
    } else if (LETTERS.contains(escape.group().substring(1))) {
      return MEANINGS.charAt(LETTERS.indexOf(escape.group().charAt(1)));
    }
    throw new Mistake("Syntax error: Illegal escape sequence: " + escape.group());
  }
}
