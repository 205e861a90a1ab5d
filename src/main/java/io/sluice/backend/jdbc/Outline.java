package io.sluice.backend.jdbc;

import io.sluice.backend.StatementTypes;
import io.sluice.model.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What a text's keywords say about running it. In doubt it may write, and so runs only once.
 *
 * @param statementType in BigQuery's words where it has them, and otherwise the first keyword
 * @param isSingle it is one statement
 * @param onlyReads it is one query, with no keyword that writes or locks
 * @param givesRows it may
 * @param fitsTransaction it ends with a query or DML, and does not begin or end transactions
 * @param canStream no statement before its last gives rows, which a cursor would leave half run
 * @param leavesTraces it calls a function whose effect on the session cannot be undone
 */
record Outline(
    String statementType,
    boolean isSingle,
    boolean onlyReads,
    boolean givesRows,
    boolean fitsTransaction,
    boolean canStream,
    boolean leavesTraces) {
  private static final int LONGEST_KEYWORD = 20;
  private static final Set<String> QUERIES = words("SELECT VALUES TABLE");
  private static final Set<String> INQUIRIES = words("SHOW EXPLAIN DESCRIBE");
  private static final Set<String> WRITING =
      words("INSERT UPDATE DELETE MERGE INTO SHARE CREATE EXECUTE NEXTVAL SETVAL");
  private static final Set<String> RETURNING = words("RETURNING OUTPUT");
  private static final Set<String> WITHOUT_ROWS =
      words("CREATE ALTER DROP TRUNCATE GRANT REVOKE COMMENT SET RESET");
  // A procedure may commit too.
  private static final Set<String> TRANSACTING =
      words("BEGIN START COMMIT END ROLLBACK ABORT PREPARE CALL DO");
  // After these stands the name of a common table, which may be any verb that is not reserved.
  private static final Set<String> BEFORE_NAME = words("WITH RECURSIVE ,");
  private static final Set<String> CLIENT_STREAMS =
      Set.of("FROM STDIN", "FROM STDOUT", "TO STDIN", "TO STDOUT");
  private static final Set<String> TRACING =
      words("SETSEED SET_CONFIG DBLINK_CONNECT DBLINK_CONNECT_U");

  /** One statement, as far as it has been read. */
  private static final class Part {
    final List<String> opening = new ArrayList<>();
    boolean writes;
    boolean returns;
    boolean traces;

    void add(String word, String before, int depth) {
      // The driver would say that it failed, after the database had run and committed it.
      if (verb().equals("COPY") && depth == 0 && CLIENT_STREAMS.contains(before + " " + word)) {
        throw new Refusal(
            Refusal.Kind.INVALID_QUERY,
            "COPY %s %s needs the database's own protocol. Use SELECT or INSERT."
                .formatted(before, word));
      }
      if (verb().equals("WITH")) {
        boolean isVerb = QUERIES.contains(word) || StatementTypes.isDml(word);
        if (depth == 0 && isVerb && !BEFORE_NAME.contains(before)) {
          opening.set(0, word);
        }
      } else if (opening.size() < StatementTypes.WORDS_READ) {
        opening.add(word);
      }
      writes |= WRITING.contains(word);
      returns |= RETURNING.contains(word);
      traces |= TRACING.contains(word);
    }

    String verb() {
      return opening.isEmpty() ? "" : opening.get(0);
    }

    boolean isQuery() {
      return QUERIES.contains(verb()) || INQUIRIES.contains(verb()) || verb().equals("WITH");
    }

    boolean isDml() {
      return StatementTypes.isDml(verb());
    }

    boolean givesRows() {
      return isDml() ? returns : !WITHOUT_ROWS.contains(verb());
    }

    String type() {
      return isQuery() ? "SELECT" : StatementTypes.ofChange(opening).orElse(verb());
    }
  }

  /**
   * @throws Refusal if there is no statement, or one that no job can run
   */
  static Outline of(String text, Scanner.Quoting quoting) {
    Scanner scanner = new Scanner(text, quoting);
    List<Part> parts = parts(scanner);
    if (parts.isEmpty()) {
      throw new Refusal(Refusal.Kind.INVALID_QUERY, "The query holds no statement.");
    }
    Part last = parts.getLast();
    int semicolon = text.indexOf(';');
    // It may hide statements, a COMMIT among them.
    boolean opaque =
        scanner.isDoubtful() && semicolon >= 0 && !text.substring(semicolon + 1).isBlank();
    boolean single = parts.size() == 1 && !opaque;
    return new Outline(
        single ? last.type() : "SCRIPT",
        single,
        single && last.isQuery() && !last.writes,
        opaque || parts.stream().anyMatch(Part::givesRows),
        !opaque
            && (last.isQuery() || last.isDml())
            && parts.stream().map(Part::verb).noneMatch(TRANSACTING::contains),
        parts.stream().limit(parts.size() - 1L).noneMatch(Part::givesRows),
        parts.stream().anyMatch(part -> part.traces));
  }

  private static List<Part> parts(Scanner scanner) {
    List<Part> parts = new ArrayList<>();
    Part part = null;
    int depth = 0;
    String before = "";
    while (scanner.next()) {
      if (scanner.kind() == Scanner.Kind.COMMENT) {
        continue;
      }
      String piece =
          scanner.end() - scanner.start() > LONGEST_KEYWORD
              ? "OTHER"
              : scanner.piece().toUpperCase(Locale.ROOT);
      if (scanner.kind() == Scanner.Kind.WORD) {
        if (part == null) {
          part = new Part();
          parts.add(part);
        }
        part.add(piece, before, depth);
      } else if (scanner.is(";")) {
        part = null;
      } else {
        depth += scanner.is("(") ? 1 : scanner.is(")") ? -1 : 0;
      }
      before = piece;
    }
    return parts;
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" "));
  }
}
