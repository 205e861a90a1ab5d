package io.sluice.sql.syntax;

import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses operators by precedence. */
final class ExpressionParser {
  private static final int NOT = 3;
  private static final int COMPARISON = 4;
  private static final int UNARY = 11;

  private final Tokens tokens;
  private final QueryParser queries;
  private final OperandParser operands;

  ExpressionParser(Tokens tokens, QueryParser queries) {
    this.tokens = tokens;
    this.queries = queries;
    this.operands = new OperandParser(tokens, this, queries);
  }

  Expr expression() {
    return above(0);
  }

  Expr.Aliased aliased(Expr value) {
    return new Expr.Aliased(value, alias());
  }

  @Nullable String alias() {
    return tokens.accept("AS") || tokens.peek().isName() ? tokens.name() : null;
  }

  /** Empty if there is no ORDER BY. */
  List<Expr.Order> orderBy() {
    return tokens.accept("ORDER", "BY") ? tokens.commaSeparated(this::order) : List.of();
  }

  private Expr.Order order() {
    Expr key = expression();
    boolean descending = !tokens.accept("ASC") && tokens.accept("DESC");
    boolean nullsFirst =
        tokens.accept("NULLS", "FIRST") || (!tokens.accept("NULLS", "LAST") && !descending);
    return new Expr.Order(key, descending, nullsFirst);
  }

  /** An expression whose operators all bind tighter than {@code floor}. */
  private Expr above(int floor) {
    Expr left = prefixed(floor);
    for (String symbol = infix(); precedence(symbol) > floor; symbol = infix()) {
      if (precedence(symbol) == COMPARISON) {
        left = comparison(left);
        if (precedence(infix()) == COMPARISON && !tokens.at("IS")) {
          throw tokens.expected("parentheses around the comparison before");
        }
        continue;
      }
      List<Expr> run = new ArrayList<>(List.of(left));
      while (infix().equals(symbol)) {
        tokens.expect(symbol.equals(">>") ? new String[] {">", ">"} : new String[] {symbol});
        run.add(above(precedence(symbol)));
      }
      left = new Expr.Operator(left.at(), symbol, run);
    }
    tokens.refuse("COLLATE", "COLLATE");
    tokens.refuse("Legacy SQL's CONTAINS", "CONTAINS");
    return left;
  }

  private String infix() {
    return tokens.at(">", ">") && tokens.touchesPrevious(1) ? ">>" : tokens.peek().word();
  }

  private static int precedence(String symbol) {
    return switch (symbol) {
      case "OR" -> 1;
      case "AND" -> 2;
      case "=", "!=", "<>", "<", "<=", ">", ">=", "LIKE", "BETWEEN", "IN", "IS", "NOT" ->
          COMPARISON;
      case "|" -> 5;
      case "^" -> 6;
      case "&" -> 7;
      case "<<", ">>" -> 8;
      case "+", "-" -> 9;
      case "*", "/", "||" -> 10;
      default -> 0;
    };
  }

  private Expr prefixed(int floor) {
    int at = tokens.offset();
    if (floor <= NOT && tokens.accept("NOT")) {
      return not(true, at, tokens.nested(() -> above(NOT)));
    }
    // The least INT64 exists only with its sign.
    Kind next = tokens.peek(1).kind();
    if ((next == Kind.INTEGER || next == Kind.FLOAT) && tokens.accept("-")) {
      Scalar type = next == Kind.INTEGER ? Scalar.INT64 : Scalar.FLOAT64;
      return new Expr.Literal(at, type, "-" + tokens.take().text());
    }
    if (tokens.at("-") || tokens.at("+") || tokens.at("~")) {
      String symbol = tokens.take().word();
      return new Expr.Operator(at, symbol, List.of(tokens.nested(() -> above(UNARY))));
    }
    return suffixed(operands.operand());
  }

  private Expr suffixed(Expr operand) {
    Expr result = operand;
    while (true) {
      if (!tokens.at(".", "*") && tokens.accept(".")) {
        result = new Expr.Field(operand.at(), result, tokens.nameOrKeyword());
      } else if (tokens.accept("[")) {
        result = subscript(result, expression());
        tokens.expect("]");
      } else {
        return result;
      }
    }
  }

  private static Expr subscript(Expr array, Expr index) {
    if (index instanceof Expr.Call call
        && Set.of("OFFSET", "ORDINAL", "SAFE_OFFSET", "SAFE_ORDINAL").contains(call.name())
        && call.arguments().size() == 1) {
      return new Expr.Operator(
          array.at(), "[" + call.name() + "]", List.of(array, call.arguments().get(0)));
    }
    return new Expr.Operator(array.at(), "[OFFSET]", List.of(array, index));
  }

  private Expr comparison(Expr left) {
    int at = left.at();
    if (tokens.accept("IS")) {
      return not(tokens.accept("NOT"), at, is(left));
    }
    boolean negated = tokens.accept("NOT");
    if (tokens.accept("IN")) {
      return not(negated, at, in(left));
    }
    if (tokens.accept("BETWEEN")) {
      Expr low = above(COMPARISON);
      tokens.expect("AND");
      return not(
          negated, at, new Expr.Operator(at, "BETWEEN", List.of(left, low, above(COMPARISON))));
    }
    if (negated && !tokens.at("LIKE")) {
      throw tokens.expected("IN, BETWEEN or LIKE");
    }
    String symbol = tokens.take().word();
    for (String quantifier : List.of("ANY", "SOME", "ALL")) {
      tokens.refuse(symbol + " " + quantifier, quantifier);
    }
    boolean unequal = symbol.equals("!=") || symbol.equals("<>");
    List<Expr> sides = List.of(left, above(COMPARISON));
    return not(negated || unequal, at, new Expr.Operator(at, unequal ? "=" : symbol, sides));
  }

  private Expr is(Expr left) {
    if (tokens.accept("DISTINCT", "FROM")) {
      return new Expr.Operator(left.at(), "IS DISTINCT FROM", List.of(left, above(COMPARISON)));
    }
    for (String value : List.of("NULL", "TRUE", "FALSE", "UNKNOWN")) {
      if (tokens.accept(value)) {
        return new Expr.Operator(left.at(), "IS " + value, List.of(left));
      }
    }
    throw tokens.expected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM");
  }

  private Expr in(Expr left) {
    if (tokens.accept("UNNEST")) {
      Expr array = tokens.parenthesized(this::expression);
      return new Expr.Operator(left.at(), "IN UNNEST", List.of(left, array));
    }
    if (tokens.atParenthesizedQuery()) {
      return new Expr.InSubquery(left.at(), left, tokens.parenthesized(queries::query));
    }
    List<Expr> all = new ArrayList<>(List.of(left));
    all.addAll(tokens.parenthesized(() -> tokens.commaSeparated(this::expression)));
    return new Expr.Operator(left.at(), "IN", all);
  }

  private static Expr not(boolean negated, int at, Expr value) {
    return negated ? new Expr.Operator(at, "NOT", List.of(value)) : value;
  }
}
