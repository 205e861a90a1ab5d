package io.sluice.backend;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Guesses BigQuery's {@code statementType} from the first keywords of SQL in any dialect. */
final class StatementTypes {
  private static final int WORDS_READ = 8;

  // A comment, or else a word.
  private static final Pattern PIECE =
      Pattern.compile("(?:--|#)[^\\r\\n]*+|/\\*(?s:.*?)(?:\\*/|\\z)|(\\w++)");
  private static final Pattern DDL =
      Pattern.compile(
          "(CREATE|ALTER|DROP|TRUNCATE) (?:OR REPLACE )?(?:TEMP |TEMPORARY )?"
              + "(TABLE FUNCTION|(?:EXTERNAL |SNAPSHOT )?TABLE|(?:MATERIALIZED )?VIEW"
              + "|(?:SEARCH|VECTOR) INDEX|ROW ACCESS POLICY|SCHEMA|FUNCTION|PROCEDURE|MODEL) ");

  private StatementTypes() {}

  static String guess(String sql) {
    List<String> words =
        PIECE
            .matcher(sql)
            .results()
            .map(piece -> piece.group(1))
            .filter(Objects::nonNull)
            .limit(WORDS_READ)
            .map(word -> word.toUpperCase(Locale.ROOT))
            .toList();
    Matcher ddl = DDL.matcher(String.join(" ", words) + " ");
    if (ddl.lookingAt()) {
      return ddl.group(1) + "_" + ddl.group(2).replace(' ', '_');
    }
    String first = words.isEmpty() ? "" : words.get(0);
    return switch (first) {
      case "INSERT", "UPDATE", "DELETE", "MERGE", "CALL", "ASSERT" -> first;
      case "EXPORT", "LOAD" -> first + "_DATA";
      case "DECLARE", "SET", "BEGIN", "EXECUTE", "IF", "FOR", "WHILE", "LOOP" -> "SCRIPT";
      default -> "SELECT";
    };
  }
}
