package io.sluice.sql.syntax;

import io.sluice.sql.syntax.Query.GroupKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses a query and its clauses. */
public final class QueryParser {
  private static final Set<String> DML = Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE");
  private static final Set<String> DDL =
      Set.of("CREATE", "ALTER", "DROP", "UNDROP", "GRANT", "REVOKE");
  private static final Set<String> SCRIPTING =
      Set.of("CALL", "EXECUTE", "IF", "LOOP", "WHILE", "FOR", "ASSERT");
  private static final Set<String> AFTER_SELECT_LIST =
      Set.of("FROM", ")", ";", "UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT");

  private final Tokens tokens;
  private final ExpressionParser expressions;
  private final FromParser from;

  public QueryParser(Tokens tokens) {
    this.tokens = tokens;
    this.expressions = new ExpressionParser(tokens, this);
    this.from = new FromParser(tokens, expressions, this);
  }

  public Expr expression() {
    return expressions.expression();
  }

  /** A statement, which must be a query. */
  public Query statement() {
    String word = tokens.peek().word();
    String kind =
        DML.contains(word)
            ? "DML"
            : DDL.contains(word) ? "DDL" : SCRIPTING.contains(word) ? "Scripting" : null;
    if (kind != null) {
      throw new Mistake(
          tokens.offset(),
          "%s (%s) is not supported: only SELECT can run here".formatted(kind, word));
    }
    return query();
  }

  Query query() {
    int at = tokens.offset();
    if (!tokens.accept("WITH")) {
      return body();
    }
    tokens.refuse("WITH RECURSIVE", "RECURSIVE");
    return new Query.With(at, tokens.commaSeparated(this::definition), body());
  }

  private Query.Definition definition() {
    int at = tokens.offset();
    String name = tokens.name();
    tokens.expect("AS");
    return new Query.Definition(at, name, tokens.parenthesized(this::query));
  }

  private Query body() {
    int at = tokens.offset();
    tokens.refuse("Pipe syntax", "FROM");
    Query body = operand(true);
    if (atSetOperator()) {
      body = setOperation(body);
    }
    boolean complete = body instanceof Query.Select select && select.at() == at;
    Query.Tail tail = complete ? Query.Tail.NONE : tail();
    tokens.refuse("Pipe syntax", "|>");
    return tail.equals(Query.Tail.NONE) ? body : new Query.Ordered(at, body, tail);
  }

  private Query operand(boolean first) {
    return tokens.at("(") ? tokens.parenthesized(this::query) : select(first);
  }

  private boolean atSetOperator() {
    return tokens.at("UNION") || tokens.at("INTERSECT") || tokens.at("EXCEPT");
  }

  private Query setOperation(Query first) {
    List<Query> operands = new ArrayList<>(List.of(first));
    String operator = "";
    while (atSetOperator()) {
      int at = tokens.offset();
      String next = tokens.take().word();
      if (!tokens.at("DISTINCT") && !(next.equals("UNION") && tokens.at("ALL"))) {
        throw tokens.expected(next.equals("UNION") ? "ALL or DISTINCT" : "keyword DISTINCT");
      }
      next += " " + tokens.take().word();
      if (!operator.isEmpty() && !operator.equals(next)) {
        throw new Mistake(at, "Syntax error: Different set operations need parentheses");
      }
      operator = next;
      tokens.refuse(operator + " BY NAME", "BY");
      tokens.refuse(operator + " CORRESPONDING", "CORRESPONDING");
      operands.add(operand(false));
    }
    return new Query.SetOperation(first.at(), operator, operands);
  }

  private Query.Tail tail() {
    List<Expr.Order> order = expressions.orderBy();
    Expr limit = tokens.accept("LIMIT") ? expressions.expression() : null;
    Expr offset = limit != null && tokens.accept("OFFSET") ? expressions.expression() : null;
    return new Query.Tail(order, limit, offset);
  }

  /** After the last operand of a set operation, ORDER BY and LIMIT belong to the whole. */
  private Query select(boolean ownsTail) {
    int at = tokens.offset();
    tokens.expect("SELECT");
    boolean distinct = !tokens.accept("ALL") && tokens.accept("DISTINCT");
    Query.Shape shape =
        tokens.accept("AS", "STRUCT")
            ? Query.Shape.STRUCT
            : tokens.accept("AS", "VALUE") ? Query.Shape.VALUE : Query.Shape.COLUMNS;
    List<Query.Item> items = new ArrayList<>();
    do {
      items.add(item());
    } while (tokens.accept(",")
        && !tokens.atEnd()
        && !AFTER_SELECT_LIST.contains(tokens.peek().word()));
    Query.From source = tokens.accept("FROM") ? from.joins() : null;
    Expr where = clause("WHERE");
    Query.GroupBy groupBy = tokens.accept("GROUP", "BY") ? groupBy() : null;
    Expr having = clause("HAVING");
    Expr qualify = clause("QUALIFY");
    Map<String, Expr.Window> windows = tokens.accept("WINDOW") ? windows() : Map.of();
    Query.Tail tail = ownsTail ? tail() : Query.Tail.NONE;
    if (atSetOperator() && !tail.equals(Query.Tail.NONE)) {
      throw tokens.expected("parentheses around the query with ORDER BY or LIMIT");
    }
    return new Query.Select(
        at, distinct, shape, items, source, where, groupBy, having, qualify, windows, tail);
  }

  private @Nullable Expr clause(String keyword) {
    return tokens.accept(keyword) ? expressions.expression() : null;
  }

  private Query.Item item() {
    int at = tokens.offset();
    Expr base = null;
    if (!tokens.accept("*")) {
      base = expressions.expression();
      if (!tokens.accept(".", "*")) {
        return new Query.Single(expressions.aliased(base));
      }
    }
    List<String> except = List.of();
    if (tokens.at("EXCEPT", "(") && tokens.accept("EXCEPT")) {
      except = tokens.parenthesized(() -> tokens.commaSeparated(tokens::name));
    }
    List<Expr.Aliased> replace = List.of();
    if (tokens.accept("REPLACE")) {
      replace = tokens.parenthesized(() -> tokens.commaSeparated(this::replacement));
    }
    return new Query.Star(at, base, except, replace);
  }

  private Expr.Aliased replacement() {
    Expr value = expressions.expression();
    tokens.accept("AS");
    return new Expr.Aliased(value, tokens.name());
  }

  private Query.GroupBy groupBy() {
    if (tokens.accept("ALL")) {
      return new Query.GroupBy(GroupKind.ALL, List.of());
    }
    for (GroupKind kind : List.of(GroupKind.ROLLUP, GroupKind.CUBE, GroupKind.GROUPING_SETS)) {
      if (tokens.accept(kind.name().split("_"))) {
        return new Query.GroupBy(
            kind, tokens.parenthesized(() -> tokens.commaSeparated(this::keys)));
      }
    }
    if (tokens.accept("(", ")")) {
      return new Query.GroupBy(GroupKind.PLAIN, List.of(List.of()));
    }
    return new Query.GroupBy(
        GroupKind.PLAIN, List.of(tokens.commaSeparated(expressions::expression)));
  }

  private List<Expr> keys() {
    tokens.refuse("ROLLUP inside GROUPING SETS", "ROLLUP");
    tokens.refuse("CUBE inside GROUPING SETS", "CUBE");
    if (tokens.accept("(", ")")) {
      return List.of();
    }
    boolean parenthesized = tokens.at("(");
    Expr key = expressions.expression();
    return parenthesized && key instanceof Expr.Struct tuple
        ? tuple.fields().stream().map(Expr.Aliased::value).toList()
        : List.of(key);
  }

  private Map<String, Expr.Window> windows() {
    CallParser calls = new CallParser(tokens, expressions);
    Map<String, Expr.Window> windows = new HashMap<>();
    do {
      int at = tokens.offset();
      String name = tokens.name();
      tokens.expect("AS");
      if (windows.put(Identifiers.key(name), calls.window().inherit(windows)) != null) {
        throw new Mistake(at, "Duplicate window name " + name);
      }
    } while (tokens.accept(","));
    return windows;
  }
}
