package io.sluice.sql.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as it was written. */
public sealed interface Query {
  int at();

  record With(int at, List<Definition> definitions, Query body) implements Query {}

  /** A run of one operator, such as {@code UNION ALL}. */
  record SetOperation(int at, String operator, List<Query> operands) implements Query {}

  record Select(
      int at,
      boolean distinct,
      Shape shape,
      List<Item> items,
      @Nullable From from,
      @Nullable Expr where,
      @Nullable GroupBy groupBy,
      @Nullable Expr having,
      @Nullable Expr qualify,
      Map<String, Expr.Window> windows,
      Tail tail)
      implements Query {}

  /** A query that is not a bare SELECT, with an ORDER BY or a LIMIT. */
  record Ordered(int at, Query body, Tail tail) implements Query {}

  record Definition(int at, String name, Query query) {}

  record Tail(List<Expr.Order> order, @Nullable Expr limit, @Nullable Expr offset) {
    public static final Tail NONE = new Tail(List.of(), null, null);
  }

  enum Shape {
    COLUMNS,
    STRUCT,
    VALUE
  }

  sealed interface Item {}

  record Single(Expr.Aliased column) implements Item {}

  record Star(int at, @Nullable Expr base, List<String> except, List<Expr.Aliased> replace)
      implements Item {}

  /** Each set is one element of the clause: a single key, or a parenthesized list of them. */
  record GroupBy(GroupKind kind, List<List<Expr>> sets) {}

  enum GroupKind {
    PLAIN,
    ALL,
    ROLLUP,
    CUBE,
    GROUPING_SETS
  }

  sealed interface From {
    int at();
  }

  /** A table, a WITH query, or an array of a table to its left. */
  record Path(int at, List<String> parts, @Nullable String alias, @Nullable String offset)
      implements From {}

  record Derived(int at, Query query, @Nullable String alias) implements From {}

  record Unnest(int at, Expr array, @Nullable String alias, @Nullable String offset)
      implements From {}

  record Joins(int at, From first, List<Join> joins) implements From {}

  record Join(JoinKind kind, From right, @Nullable Expr on, List<String> using) {}

  enum JoinKind {
    CROSS,
    INNER,
    LEFT,
    RIGHT,
    FULL
  }
}
