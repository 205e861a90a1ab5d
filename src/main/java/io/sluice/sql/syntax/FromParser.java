package io.sluice.sql.syntax;

import io.sluice.sql.syntax.Query.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Parses a FROM clause. */
final class FromParser {
  private final Tokens tokens;
  private final ExpressionParser expressions;
  private final QueryParser queries;

  FromParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
    this.tokens = tokens;
    this.expressions = expressions;
    this.queries = queries;
  }

  Query.From joins() {
    Query.From first = item();
    List<Query.Join> joins = new ArrayList<>();
    for (JoinKind kind = joinKind(); kind != null; kind = joinKind()) {
      Query.From right = item();
      boolean conditional = kind != JoinKind.CROSS;
      Expr on = conditional && tokens.accept("ON") ? expressions.expression() : null;
      List<String> using =
          conditional && on == null && tokens.accept("USING")
              ? tokens.parenthesized(() -> tokens.commaSeparated(tokens::name))
              : List.of();
      joins.add(new Query.Join(kind, right, on, using));
    }
    return joins.isEmpty() ? first : new Query.Joins(first.at(), first, joins);
  }

  private @Nullable JoinKind joinKind() {
    tokens.refuse("NATURAL JOIN", "NATURAL");
    if (tokens.accept(",")) {
      return JoinKind.CROSS;
    }
    for (JoinKind kind : JoinKind.values()) {
      if (tokens.accept(kind.name())) {
        if (kind != JoinKind.CROSS && kind != JoinKind.INNER) {
          tokens.accept("OUTER");
        }
        tokens.expect("JOIN");
        return kind;
      }
    }
    return tokens.accept("JOIN") ? JoinKind.INNER : null;
  }

  private Query.From item() {
    int at = tokens.offset();
    tokens.refuse("Legacy SQL's [project:dataset.table]", "[");
    Query.From item;
    if (tokens.atParenthesizedQuery()) {
      item = new Query.Derived(at, tokens.parenthesized(queries::query), alias());
    } else if (tokens.at("(")) {
      item = tokens.parenthesized(this::joins);
    } else if (tokens.accept("UNNEST")) {
      item = new Query.Unnest(at, tokens.parenthesized(expressions::expression), alias(), offset());
    } else {
      List<String> path = tokens.path();
      tokens.refuse("The table function " + String.join(".", path), "(");
      item = new Query.Path(at, path, alias(), offset());
    }
    refuseTableOperators();
    return item;
  }

  private @Nullable String alias() {
    refuseTableOperators();
    return expressions.alias();
  }

  private void refuseTableOperators() {
    tokens.refuse("PIVOT", "PIVOT", "(");
    tokens.refuse("UNPIVOT", "UNPIVOT");
    tokens.refuse("TABLESAMPLE", "TABLESAMPLE");
    tokens.refuse("MATCH_RECOGNIZE", "MATCH_RECOGNIZE");
    tokens.refuse("FOR SYSTEM_TIME", "FOR");
  }

  private @Nullable String offset() {
    return tokens.accept("WITH", "OFFSET")
        ? Objects.requireNonNullElse(expressions.alias(), "offset")
        : null;
  }
}
