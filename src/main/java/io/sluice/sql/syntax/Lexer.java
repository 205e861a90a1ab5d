package io.sluice.sql.syntax;

import io.sluice.sql.syntax.Token.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts GoogleSQL text into tokens, dropping comments. */
public final class Lexer {
  static final char BYTE_ORDER_MARK = '\uFEFF';

  // ">>" is missing because it also closes two types; the parser joins it.
  private static final List<String> PAIRS =
      List.of("<=", ">=", "<>", "!=", "<<", "||", "=>", "|>", "@@");
  private static final Set<String> STRING_PREFIXES = Set.of("R", "B", "RB", "BR");
  private static final Pattern NUMBER =
      Pattern.compile("0[xX]\\p{XDigit}++|\\d*+(\\.\\d*+)?([eE][+-]?\\d++)?");

  private final String text;
  private int at;

  public Lexer(String text) {
    this.text = text;
  }

  public Token next() {
    skipBlanks();
    int start = at;
    if (at == text.length()) {
      return new Token(Kind.END, "", "", start, start);
    }
    char c = text.charAt(at);
    if (isDigit(c) || (c == '.' && isDigit(charAt(at + 1)))) {
      return number();
    }
    if (isWordPart(c)) {
      return word();
    }
    if (c == '\'' || c == '"' || c == '`') {
      return quoted(start, "");
    }
    at += Character.charCount(text.codePointAt(at));
    for (String pair : PAIRS) {
      if (text.startsWith(pair, start)) {
        at = start + 2;
      }
    }
    String symbol = text.substring(start, at);
    return new Token(Kind.SYMBOL, symbol, symbol, start, at);
  }

  private void skipBlanks() {
    while (at < text.length()) {
      char c = text.charAt(at);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK) {
        at++;
      } else if (c == '#' || text.startsWith("--", at)) {
        while (at < text.length() && charAt(at) != '\n' && charAt(at) != '\r') {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) {
          throw new Mistake(at, "Syntax error: Unclosed comment");
        }
        at = end + 2;
      } else {
        return;
      }
    }
  }

  private Token word() {
    int start = at;
    while (isWordPart(charAt(at))) {
      at++;
    }
    String name = text.substring(start, at);
    String upper = name.toUpperCase(Locale.ROOT);
    if ((charAt(at) == '\'' || charAt(at) == '"') && STRING_PREFIXES.contains(upper)) {
      return quoted(start, upper);
    }
    return new Token(Kind.WORD, name, upper, start, at);
  }

  private Token number() {
    int start = at;
    Matcher number = NUMBER.matcher(text).region(start, text.length());
    number.lookingAt();
    at = number.end();
    boolean integer = number.group(1) == null && number.group(2) == null;
    if (charAt(at - 1) == '.' && charAt(start - 1) == '-' && startsName(charAt(at))) {
      // The dot of my-project-1.dataset belongs to the path.
      at--;
      integer = true;
    } else if (isWordPart(charAt(at))) {
      throw new Mistake(at, "Syntax error: Missing whitespace between literal and alias");
    }
    return new Token(integer ? Kind.INTEGER : Kind.FLOAT, text.substring(start, at), "", start, at);
  }

  private Token quoted(int start, String prefix) {
    String quote = text.substring(at, at + 1);
    boolean name = quote.equals("`");
    if (!name && text.startsWith(quote.repeat(3), at)) {
      quote = quote.repeat(3);
    }
    at += quote.length();
    int first = at;
    while (!text.startsWith(quote, at)) {
      if (at >= text.length() || (quote.length() == 1 && "\r\n".indexOf(charAt(at)) >= 0)) {
        throw new Mistake(start, "Syntax error: Unclosed " + (name ? "name" : "string literal"));
      }
      at += charAt(at) == '\\' ? 2 : 1;
    }
    // A file saved with CRLF means the same as one saved with LF.
    String body = text.substring(first, at).replace("\r\n", "\n").replace('\r', '\n');
    at += quote.length();
    boolean bytes = prefix.contains("B");
    String value = Mistake.locating(start, () -> Escapes.decode(body, prefix.contains("R"), bytes));
    if (name && (value.isEmpty() || value.indexOf(0) >= 0)) {
      throw new Mistake(start, "Syntax error: A quoted name cannot be empty or hold NUL");
    }
    return new Token(
        name ? Kind.QUOTED_NAME : bytes ? Kind.BYTES : Kind.STRING, value, "", start, at);
  }

  private char charAt(int index) {
    return index >= 0 && index < text.length() ? text.charAt(index) : 0;
  }

  private static boolean startsName(char c) {
    return c == '`' || isWordPart(c);
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }
}
