package io.sluice.sql.syntax;

import io.sluice.model.Refusal;
import java.util.Set;

/**
 * One word, literal or symbol.
 *
 * @param text a name without its quotes, or a literal's decoded value (bytes as Latin-1)
 * @param word what the parser matches: a symbol, or a bare word in upper case; otherwise empty
 */
public record Token(Kind kind, String text, String word, int start, int end) {
  public enum Kind {
    WORD,
    QUOTED_NAME,
    INTEGER,
    FLOAT,
    STRING,
    BYTES,
    SYMBOL,
    END
  }

  private static final Set<String> RESERVED =
      Set.of(
          """
          ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS
          CREATE CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE
          EXISTS EXTRACT FALSE FETCH FOLLOWING FOR FROM FULL GROUP GROUPING GROUPS HASH HAVING IF
          IGNORE IN INNER INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT LOOKUP MERGE
          NATURAL NEW NO NOT NULL NULLS OF ON OR ORDER OUTER OVER PARTITION PRECEDING PROTO QUALIFY
          RANGE RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT SET SOME STRUCT TABLESAMPLE THEN TO TREAT
          TRUE UNBOUNDED UNION UNNEST USING WHEN WHERE WINDOW WITH WITHIN\
          """
              .split("\\s+"));

  public boolean is(String expected) {
    return word.equals(expected);
  }

  boolean isName() {
    return kind == Kind.QUOTED_NAME || (kind == Kind.WORD && !RESERVED.contains(word));
  }

  /** After a dot or an at sign, reserved words are names too. */
  public boolean isNameOrKeyword() {
    return kind == Kind.QUOTED_NAME || kind == Kind.WORD;
  }

  String describe() {
    return switch (kind) {
      case END -> "end of statement";
      case WORD, QUOTED_NAME -> isName() ? "identifier " + Refusal.quote(text) : "keyword " + word;
      case INTEGER, FLOAT -> "number " + Refusal.quote(text);
      case STRING, BYTES -> "string literal " + Refusal.quote(text);
      case SYMBOL -> Refusal.quote(text);
    };
  }
}
