package io.sluice.backend;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Guesses BigQuery's {@code statementType} from the first keywords of SQL in any dialect. */
public final class StatementTypes {
  public static final int WORDS_READ = 8;

  // A comment, or else a word.
  private static final Pattern PIECE =
      Pattern.compile("(?:--|#)[^\\r\\n]*+|/\\*(?s:.*?)(?:\\*/|\\z)|(\\w++)");
  private static final Pattern DDL =
      Pattern.compile(
          "(CREATE|ALTER|DROP|TRUNCATE) (?:OR REPLACE )?(?:TEMP |TEMPORARY )?"
              + "(TABLE FUNCTION|(?:EXTERNAL |SNAPSHOT )?TABLE|(?:MATERIALIZED )?VIEW"
              + "|(?:SEARCH|VECTOR) INDEX|ROW ACCESS POLICY|SCHEMA|FUNCTION|PROCEDURE|MODEL) ");

  private static final Set<String> DML = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");
  private static final Set<String> SCRIPTING =
      Set.of("DECLARE", "SET", "BEGIN", "EXECUTE", "IF", "FOR", "WHILE", "LOOP");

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
    boolean isScript = !words.isEmpty() && SCRIPTING.contains(words.get(0));
    return ofChange(words).orElse(isScript ? "SCRIPT" : "SELECT");
  }

  /** The type of the DML or DDL that opens with these words, if BigQuery has a name for it. */
  public static Optional<String> ofChange(List<String> words) {
    Matcher ddl = DDL.matcher(String.join(" ", words) + " ");
    if (ddl.lookingAt()) {
      return Optional.of(ddl.group(1) + "_" + ddl.group(2).replace(' ', '_'));
    }
    String first = words.isEmpty() ? "" : words.get(0);
    return switch (first) {
      case "INSERT", "UPDATE", "DELETE", "MERGE", "CALL", "ASSERT" -> Optional.of(first);
      case "EXPORT", "LOAD" -> Optional.of(first + "_DATA");
      default -> Optional.empty();
    };
  }

  /** Whether a statement of this type affects a number of rows. */
  public static boolean isDml(String statementType) {
    return DML.contains(statementType);
  }
}
