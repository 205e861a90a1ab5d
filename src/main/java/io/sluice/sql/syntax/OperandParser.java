package io.sluice.sql.syntax;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Token.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses what operators apply to: literals, names, constructors, subqueries and special forms. */
final class OperandParser {
  private static final Set<String> RESERVED_FUNCTIONS =
      Set.of("IF", "LEFT", "RIGHT", "GROUPING", "COLLATE", "RANGE");

  private final Tokens tokens;
  private final ExpressionParser expressions;
  private final QueryParser queries;
  private final CallParser calls;
  private final TypeParser types;
  private int positionalParameters;

  OperandParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
    this.tokens = tokens;
    this.expressions = expressions;
    this.queries = queries;
    this.calls = new CallParser(tokens, expressions);
    this.types = new TypeParser(tokens);
  }

  Expr operand() {
    int at = tokens.offset();
    return switch (tokens.peek().kind()) {
      case INTEGER -> new Expr.Literal(at, Scalar.INT64, tokens.take().text());
      case FLOAT -> new Expr.Literal(at, Scalar.FLOAT64, tokens.take().text());
      case STRING -> new Expr.Literal(at, Scalar.STRING, tokens.take().text());
      case BYTES -> {
        byte[] bytes = tokens.take().text().getBytes(StandardCharsets.ISO_8859_1);
        yield new Expr.Literal(at, Scalar.BYTES, Base64.getEncoder().encodeToString(bytes));
      }
      case WORD, QUOTED_NAME -> word(at);
      case SYMBOL, END -> symbol(at);
    };
  }

  private Expr symbol(int at) {
    if (tokens.accept("?")) {
      return new Expr.Parameter(at, null, positionalParameters++);
    }
    if (tokens.accept("@")) {
      return new Expr.Parameter(at, tokens.nameOrKeyword(), 0);
    }
    if (tokens.accept("@@", "PROJECT_ID")) {
      return new Expr.Project(at);
    }
    tokens.refuse("The system variable @@" + tokens.peek(1).text(), "@@");
    if (tokens.at("[")) {
      return array(at, null);
    }
    if (tokens.atParenthesizedQuery()) {
      return subquery(at, Expr.Use.SCALAR);
    }
    if (!tokens.accept("(")) {
      throw tokens.expected("an expression");
    }
    List<Expr> items = tokens.commaSeparated(expressions::expression);
    tokens.expect(")");
    return items.size() == 1
        ? items.get(0)
        : new Expr.Struct(
            at, null, items.stream().map(item -> new Expr.Aliased(item, "")).toList());
  }

  private Expr word(int at) {
    Token token = tokens.peek();
    if (tokens.accept("NULL")) {
      return new Expr.Null(at);
    }
    if (tokens.accept("TRUE") || tokens.accept("FALSE")) {
      return new Expr.Literal(at, Scalar.BOOL, token.word());
    }
    if (tokens.accept("CASE")) {
      return tokens.nested(() -> conditional(at));
    }
    if (tokens.accept("INTERVAL")) {
      return interval(at);
    }
    if (tokens.accept("EXISTS")) {
      return subquery(at, Expr.Use.EXISTS);
    }
    if (tokens.accept("CAST", "(") || tokens.accept("SAFE_CAST", "(")) {
      return cast(at, token.is("SAFE_CAST"));
    }
    if (tokens.accept("EXTRACT", "(")) {
      return extract(at);
    }
    if (tokens.at("ARRAY", "<")) {
      return array(at, types.type());
    }
    if (tokens.accept("ARRAY")) {
      return tokens.at("[") ? array(at, null) : subquery(at, Expr.Use.ARRAY);
    }
    if (tokens.at("STRUCT")) {
      SqlType type = tokens.peek(1).is("(") && tokens.accept("STRUCT") ? null : types.type();
      return new Expr.Struct(
          at, type, tokens.between("(", () -> expressions.aliased(expressions.expression()), ")"));
    }
    if (tokens.peek(1).kind() == Kind.STRING && Scalar.named(token.word()).isPresent()) {
      return new Expr.Literal(at, types.scalarType(), tokens.take().text());
    }
    if (!token.isName() && !(RESERVED_FUNCTIONS.contains(token.word()) && tokens.peek(1).is("("))) {
      throw tokens.expected("an expression");
    }
    return calls.atCall() ? calls.call() : new Expr.Name(at, tokens.name());
  }

  private Expr subquery(int at, Expr.Use use) {
    return new Expr.Subquery(at, use, tokens.parenthesized(queries::query));
  }

  private Expr array(int at, @Nullable SqlType type) {
    return new Expr.Array(at, type, tokens.between("[", expressions::expression, "]"));
  }

  private Expr conditional(int at) {
    Expr subject = tokens.at("WHEN") ? null : expressions.expression();
    List<Expr.When> branches = new ArrayList<>();
    do {
      tokens.expect("WHEN");
      Expr condition = expressions.expression();
      tokens.expect("THEN");
      branches.add(new Expr.When(condition, expressions.expression()));
    } while (tokens.at("WHEN"));
    Expr otherwise = tokens.accept("ELSE") ? expressions.expression() : new Expr.Null(at);
    tokens.expect("END");
    return new Expr.Case(at, subject, branches, otherwise);
  }

  private Expr interval(int at) {
    Expr amount = tokens.nested(expressions::expression);
    Expr part = new Expr.Name(tokens.offset(), tokens.name());
    tokens.refuse("An INTERVAL with a range of parts", "TO");
    return new Expr.Interval(at, amount, part);
  }

  private Expr cast(int at, boolean safe) {
    Expr value = expressions.expression();
    tokens.expect("AS");
    SqlType type = types.type();
    tokens.refuse("CAST with FORMAT", "FORMAT");
    tokens.expect(")");
    return new Expr.Cast(at, value, type, safe);
  }

  private Expr extract(int at) {
    Expr part = expressions.expression();
    tokens.expect("FROM");
    List<Expr> arguments = new ArrayList<>(List.of(expressions.expression(), part));
    if (tokens.accept("AT", "TIME", "ZONE")) {
      arguments.add(expressions.expression());
    }
    tokens.expect(")");
    return new Expr.Call(at, "EXTRACT", false, arguments, Expr.Modifiers.NONE, null);
  }
}
