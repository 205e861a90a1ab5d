package io.sluice.sql.syntax;

import io.sluice.sql.syntax.Expr.Side;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Parses function calls, with their modifiers and windows. */
final class CallParser {
  private static final int LONGEST_NAME = 4;

  private final Tokens tokens;
  private final ExpressionParser expressions;

  CallParser(Tokens tokens, ExpressionParser expressions) {
    this.tokens = tokens;
    this.expressions = expressions;
  }

  /** Whether a name, which may be dotted, and a parenthesis follow. */
  boolean atCall() {
    int ahead = 1;
    while (ahead < 2 * LONGEST_NAME
        && tokens.peek(ahead).is(".")
        && tokens.peek(ahead + 1).isNameOrKeyword()) {
      ahead += 2;
    }
    return tokens.peek(ahead).is("(");
  }

  Expr call() {
    int at = tokens.offset();
    boolean safe = tokens.accept("SAFE", ".");
    StringJoiner path = new StringJoiner(".");
    do {
      path.add(tokens.nameOrKeyword().toUpperCase(Locale.ROOT));
    } while (tokens.accept("."));
    String name = path.toString();
    tokens.expect("(");
    boolean distinct = tokens.accept("DISTINCT");
    List<Expr> arguments = List.of();
    if (name.equals("COUNT") && !distinct && tokens.accept("*")) {
      name = "COUNT[*]";
    } else if (!tokens.at(")")) {
      arguments = tokens.commaSeparated(expressions::expression);
    }
    tokens.refuse("A named argument of " + name, "=>");
    Boolean ignoreNulls = null;
    if (tokens.at("IGNORE") || tokens.at("RESPECT")) {
      ignoreNulls = tokens.take().is("IGNORE");
      tokens.expect("NULLS");
    }
    if (name.equals("ANY_VALUE") && (tokens.at("HAVING", "MAX") || tokens.at("HAVING", "MIN"))) {
      tokens.take();
      name = tokens.take().word() + "_BY";
      arguments = Stream.concat(arguments.stream(), Stream.of(expressions.expression())).toList();
    }
    tokens.refuse("HAVING inside a call (MAX_BY and MIN_BY can replace it)", "HAVING");
    List<Expr.Order> order = expressions.orderBy();
    Expr limit = tokens.accept("LIMIT") ? expressions.expression() : null;
    tokens.expect(")");
    tokens.refuse("Legacy SQL's WITHIN", "WITHIN");
    Expr.Modifiers modifiers = new Expr.Modifiers(distinct, ignoreNulls, order, limit);
    return new Expr.Call(
        at, name, safe, arguments, modifiers, tokens.accept("OVER") ? window() : null);
  }

  Expr.Window window() {
    int at = tokens.offset();
    if (!tokens.accept("(")) {
      return new Expr.Window(at, tokens.name(), List.of(), List.of(), null);
    }
    String base = tokens.peek().isName() ? tokens.name() : null;
    List<Expr> partition =
        tokens.accept("PARTITION", "BY")
            ? tokens.commaSeparated(expressions::expression)
            : List.of();
    List<Expr.Order> order = expressions.orderBy();
    Expr.Frame frame = tokens.at("ROWS") || tokens.at("RANGE") ? frame() : null;
    tokens.expect(")");
    return new Expr.Window(at, base, partition, order, frame);
  }

  private Expr.Frame frame() {
    boolean range = tokens.take().is("RANGE");
    if (!tokens.accept("BETWEEN")) {
      return new Expr.Frame(range, bound(), new Expr.Bound(Side.CURRENT_ROW, null));
    }
    Expr.Bound start = bound();
    tokens.expect("AND");
    return new Expr.Frame(range, start, bound());
  }

  private Expr.Bound bound() {
    if (tokens.accept("CURRENT", "ROW")) {
      return new Expr.Bound(Side.CURRENT_ROW, null);
    }
    Expr distance = tokens.accept("UNBOUNDED") ? null : expressions.expression();
    if (!tokens.at("PRECEDING") && !tokens.at("FOLLOWING")) {
      throw tokens.expected("PRECEDING or FOLLOWING");
    }
    return new Expr.Bound(Side.valueOf(tokens.take().word()), distance);
  }
}
