package io.sluice.backend.jdbc;

/** Cuts SQL text into the few kinds of piece that matter here. It refuses nothing. */
final class Scanner {
  /** How a dialect writes strings, names and comments, beyond the standard. */
  enum Quoting {
    /** Names in backticks too. */
    COMMON,
    /** Dollar quotes, {@code E'\n'} and nested comments. */
    POSTGRES
  }

  enum Kind {
    WORD,
    /** A string, or a name in quotes. */
    QUOTED,
    COMMENT,
    /** {@code @name}. */
    AT_NAME,
    /** One character, or {@code ??} or {@code @@}. */
    SYMBOL
  }

  private final String text;
  private final boolean postgres;
  private Kind kind = Kind.SYMBOL;
  private int start;
  private int end;
  private boolean doubtful;

  Scanner(String text, Quoting quoting) {
    this.text = text;
    this.postgres = quoting == Quoting.POSTGRES;
  }

  /** Moves to the next piece; false at the end. */
  boolean next() {
    start = end;
    while (Character.isWhitespace(charAt(start))) {
      start++;
    }
    if (start >= text.length()) {
      return false;
    }
    kind = scan(text.charAt(start));
    return true;
  }

  Kind kind() {
    return kind;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  String piece() {
    return text.substring(start, end);
  }

  boolean is(String symbol) {
    return end - start == symbol.length() && text.startsWith(symbol, start);
  }

  /** Whether a word, or a number, ends just where this piece starts. */
  boolean touchesWord() {
    return startsWord(charAt(start - 1)) || Character.isDigit(charAt(start - 1));
  }

  /**
   * Whether a quote was never closed, or followed a backslash. A server's settings decide if that
   * escapes it, so the pieces since then may not be the server's.
   */
  boolean isDoubtful() {
    return doubtful;
  }

  private Kind scan(char first) {
    if (text.startsWith("--", start)) {
      end = start;
      while (end < text.length() && charAt(end) != '\n' && charAt(end) != '\r') {
        end++;
      }
      return Kind.COMMENT;
    }
    if (text.startsWith("/*", start)) {
      end = endOfComment();
      return Kind.COMMENT;
    }
    end = endOfQuoted(first);
    if (end > start) {
      return Kind.QUOTED;
    }
    if (startsWord(first) || (first == '@' && startsWord(charAt(start + 1)))) {
      end = endOfWord(start + 1, true);
      return first == '@' ? Kind.AT_NAME : Kind.WORD;
    }
    end = start + ((first == '?' || first == '@') && charAt(start + 1) == first ? 2 : 1);
    return Kind.SYMBOL;
  }

  /** The piece's start, if it is not quoted. */
  private int endOfQuoted(char first) {
    if (first == '\'' || first == '"' || (first == '`' && !postgres)) {
      int after = after(String.valueOf(first), start + 1);
      doubtful |= charAt(after - 2) == '\\';
      return after;
    }
    if (postgres && (first == 'E' || first == 'e') && charAt(start + 1) == '\'') {
      int at = start + 2;
      while (at < text.length() && (charAt(at) != '\'' || charAt(at + 1) == '\'')) {
        at += charAt(at) == '\\' || charAt(at) == '\'' ? 2 : 1;
      }
      return after("'", at);
    }
    if (postgres && first == '$') {
      int tagEnd = startsWord(charAt(start + 1)) ? endOfWord(start + 1, false) : start + 1;
      if (charAt(tagEnd) == '$') {
        return after(text.substring(start, tagEnd + 1), tagEnd + 1);
      }
    }
    return start;
  }

  private int endOfComment() {
    int depth = 1;
    int at = start + 2;
    while (depth > 0 && at < text.length()) {
      int change = text.startsWith("*/", at) ? -1 : postgres && text.startsWith("/*", at) ? 1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    }
    doubtful |= depth > 0;
    return at;
  }

  private int after(String closing, int from) {
    int at = text.indexOf(closing, from);
    doubtful |= at < 0;
    return at < 0 ? text.length() : at + closing.length();
  }

  private int endOfWord(int from, boolean withDollars) {
    int at = from;
    while (startsWord(charAt(at))
        || Character.isDigit(charAt(at))
        || (withDollars && charAt(at) == '$')) {
      at++;
    }
    return at;
  }

  private static boolean startsWord(char c) {
    return c == '_' || c > 127 || Character.isLetter(c);
  }

  private char charAt(int index) {
    return index >= 0 && index < text.length() ? text.charAt(index) : 0;
  }
}
