package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.syntax.Tokens;
import io.sluice.sql.syntax.TypeParser;
import java.util.regex.Pattern;

/** Turns one GoogleSQL query into DuckDB SQL that gives BigQuery's answer, or refuses it. */
public final class Translator {
  private static final Pattern LEGACY_PREFIX =
      Pattern.compile("\\uFEFF?\\s*+#legacySQL\\b", Pattern.CASE_INSENSITIVE);

  private Translator() {}

  /** The type that our own GoogleSQL names, such as {@code ARRAY<INT64>}. */
  public static SqlType type(String text) {
    return TypeParser.columnType(text);
  }

  /**
   * Safe to call from any thread.
   *
   * @throws Refusal {@code INVALID_QUERY} with line and column, {@code NOT_FOUND} for an unknown
   *     table, or whatever the resolver refuses
   */
  public static Translation translate(String text, QueryContext context) {
    try {
      if (LEGACY_PREFIX.matcher(text).lookingAt()) {
        throw Mistake.unsupported(text.indexOf('#'), "Legacy SQL");
      }
      Analysis analysis = new Analysis(context);
      QueryTranslator queries = new QueryTranslator(analysis);
      Script script = new Script(new Tokens(text), queries);
      Query query = script.read();
      Rows rows = queries.query(query, script.scope());
      try {
        return ResultShape.of(rows, analysis);
      } catch (Mistake mistake) {
        throw mistake.orAt(query.at());
      }
    } catch (Mistake mistake) {
      throw mistake.refusal(text);
    }
  }
}
