package io.sluice.backend.jdbc;

import io.sluice.model.QueryParameter;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A query as its driver takes it: the text, with a {@code ?} for each value that is bound.
 *
 * @param isPrepared a driver passes a plain statement on with fewer changes
 */
record Call(
    String sql,
    boolean isPrepared,
    List<Binding> bindings,
    Outline outline,
    @Nullable String schema) {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** Sets one parameter. */
  interface Binding {
    void set(PreparedStatement statement, int index) throws SQLException;
  }

  /**
   * @throws Refusal if the query could never run
   */
  static Call of(QuerySpec query, Dialect dialect) {
    return of(query, dialect, !query.parameters().isEmpty());
  }

  /** The form in which a driver can describe it. */
  static Call prepared(QuerySpec query, Dialect dialect) {
    return of(query, dialect, true);
  }

  private static Call of(QuerySpec query, Dialect dialect, boolean prepared) {
    query.requireRunnable();
    String text = query.text().substring(query.text().startsWith(BYTE_ORDER_MARK) ? 1 : 0);
    Outline outline = Outline.of(text, dialect.quoting());
    List<QueryParameter> parameters = query.parameters();
    if (!parameters.isEmpty() && parameters.get(0).name() == null) {
      String marked = withOwnMarks(text, dialect, parameters.size());
      List<Binding> inOrder = parameters.stream().map(dialect::binding).toList();
      return new Call(marked, prepared, inOrder, outline, query.defaultDataset());
    }
    Map<String, Binding> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    parameters.forEach(each -> named.put("@" + each.name(), dialect.binding(each)));
    List<Binding> bindings = new ArrayList<>();
    String sql = withMarks(text, dialect, prepared, named, bindings);
    return new Call(sql, prepared, bindings, outline, query.defaultDataset());
  }

  private static String withOwnMarks(String text, Dialect dialect, int parameters) {
    StringBuilder sql = new StringBuilder(text.length());
    int copied = 0;
    int marks = 0;
    for (Scanner scanner = new Scanner(text, dialect.quoting()); scanner.next(); ) {
      if (scanner.is("?")) {
        marks++;
        sql.append(text, copied, scanner.start()).append(markFor(scanner));
        copied = scanner.end();
      }
    }
    if (marks != parameters) {
      throw new Refusal(
          Refusal.Kind.INVALID_QUERY,
          "The query has %s question marks outside quotes, and %s positional parameters."
              .formatted(marks, parameters));
    }
    return sql.append(text, copied, text.length()).toString();
  }

  /** PostgreSQL's driver would turn {@code LIMIT?} into {@code LIMIT$1}, which is one name. */
  private static String markFor(Scanner scanner) {
    return scanner.touchesWord() ? " ?" : "?";
  }

  /** An {@code @} that names no parameter is the dialect's own, and so is every {@code ?}. */
  private static String withMarks(
      String text,
      Dialect dialect,
      boolean prepared,
      Map<String, Binding> named,
      List<Binding> used) {
    StringBuilder sql = new StringBuilder(text.length());
    int copied = 0;
    for (Scanner scanner = new Scanner(text, dialect.quoting()); scanner.next(); ) {
      Binding binding = scanner.kind() == Scanner.Kind.AT_NAME ? named.get(scanner.piece()) : null;
      String instead;
      if (binding != null) {
        used.add(binding);
        instead = markFor(scanner) + (text.startsWith("?", scanner.end()) ? " " : "");
      } else if (scanner.is("??") || (scanner.is("?") && prepared)) {
        instead = dialect.escapeMarks(scanner.piece());
      } else {
        continue;
      }
      sql.append(text, copied, scanner.start()).append(instead);
      copied = scanner.end();
    }
    return sql.append(text, copied, text.length()).toString();
  }

  /** A statement that is ready to {@link #execute}. */
  Statement open(Connection connection) throws SQLException {
    if (isPrepared) {
      return prepare(connection);
    }
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  PreparedStatement prepare(Connection connection) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < bindings.size(); i++) {
      bindings.get(i).set(statement, i + 1);
    }
    return statement;
  }

  /** Whether its first result is rows. */
  boolean execute(Statement statement) throws SQLException {
    return isPrepared ? ((PreparedStatement) statement).execute() : statement.execute(sql);
  }
}
