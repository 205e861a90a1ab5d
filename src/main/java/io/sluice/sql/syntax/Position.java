package io.sluice.sql.syntax;

/** A place in SQL text. Both numbers start at 1. */
public record Position(int line, int column) {
  public static final Position START = new Position(1, 1);

  /** The position of {@code to}, given that this is the position of {@code from}. */
  public Position advance(String text, int from, int to) {
    int lines = line;
    int columns = column;
    for (int i = from; i < to; i++) {
      char c = text.charAt(i);
      if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
        lines++;
        columns = 1;
      } else if (!Character.isLowSurrogate(c) && c != Lexer.BYTE_ORDER_MARK) {
        columns++;
      }
    }
    return new Position(lines, columns);
  }

  /** As BigQuery's messages give it: {@code [2:14]}. */
  @Override
  public String toString() {
    return "[" + line + ":" + column + "]";
  }
}
