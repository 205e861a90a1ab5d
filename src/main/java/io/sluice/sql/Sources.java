package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.sql.Namespace.Named;
import io.sluice.sql.Namespace.Range;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Identifiers;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.syntax.Query.JoinKind;
import io.sluice.sql.terms.DuckText;
import io.sluice.sql.terms.Functions;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates one FROM clause. */
final class Sources {
  /** Ask for the SQL last, when it is known which columns of each table are used. */
  record Source(Namespace names, Supplier<String> sql, boolean array) {}

  /** Those of the items that are series. */
  final List<SpanSeries> series = new ArrayList<>();

  private final QueryTranslator queries;
  private final Analysis analysis;
  private final Scope scope;

  Sources(QueryTranslator queries, Scope scope) {
    this.queries = queries;
    this.analysis = queries.analysis;
    this.scope = scope;
  }

  static Range range(Rows rows, List<Term> columns, String alias) {
    return rows.valueTable()
        ? Range.ofValue(columns.get(0), alias)
        : new Range(
            columns.stream().map(column -> new Named(column.text, () -> column)).toList(), null);
  }

  /**
   * @param left the items before this one, which only an array may refer to
   */
  Source source(Query.From from, Namespace left) {
    try {
      analysis.countRelation();
      return switch (from) {
        case Query.Path path -> path(path, left);
        case Query.Unnest unnest -> unnest(unnest, left);
        case Query.Derived derived -> {
          Rows rows = queries.query(derived.query(), scope);
          yield derived(rows, "(" + rows.sql() + ")", derived.alias());
        }
        case Query.Joins joins -> joins(joins);
      };
    } catch (Mistake mistake) {
      throw mistake.orAt(from.at());
    }
  }

  private Source path(Query.Path path, Namespace left) {
    List<String> parts = path.parts();
    String alias = Objects.requireNonNullElse(path.alias(), parts.getLast());
    if (parts.size() > 1 && scope.with(left).range(parts.get(0)) != null) {
      Expr array = new Expr.Name(path.at(), parts.get(0));
      for (String field : parts.subList(1, parts.size())) {
        array = new Expr.Field(path.at(), array, field);
      }
      return unnest(new Query.Unnest(path.at(), array, alias, path.offset()), left);
    }
    if (path.offset() != null) {
      throw new Mistake("WITH OFFSET can only be used with an array");
    }
    Rows defined = parts.size() == 1 ? scope.definition(parts.get(0)) : null;
    return defined != null ? derived(defined, defined.sql(), alias) : table(find(path), alias);
  }

  private Table find(Query.Path path) {
    List<String> parts = new ArrayList<>(path.parts());
    if (parts.size() == 1) {
      parts.addAll(0, analysis.context.defaultDataset());
    }
    String name = String.join(".", parts);
    if (parts.size() == 1) {
      throw new Mistake(
          "Table "
              + Refusal.quote(name)
              + " must be qualified with a dataset (e.g. dataset.table)");
    }
    if (name.endsWith("*")) {
      throw Mistake.unsupported("The wildcard table " + name);
    }
    return analysis
        .context
        .tables()
        .find(List.copyOf(parts))
        .orElseThrow(
            () -> new Mistake(Refusal.Kind.NOT_FOUND, path.at(), "Not found: Table " + name));
  }

  private Source table(Table table, String name) {
    Spans spans = table.spans();
    if (spans != null) {
      return derived(SpanSeries.rowsOf(table, spans), "", name);
    }
    String alias = analysis.nextAlias();
    SortedMap<Integer, String> used = new TreeMap<>();
    List<Named> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      int index = columns.size();
      Supplier<Term> term =
          () -> {
            used.computeIfAbsent(index, i -> read(column) + " AS " + Rows.columnName(i));
            return ReservationIds.mark(
                Term.column(alias + "." + Rows.columnName(index), column, scope.select()), table);
          };
      columns.add(new Named(column.name(), term));
    }
    Supplier<String> sql =
        () ->
            "(SELECT "
                + (used.isEmpty() ? "1" : String.join(", ", used.values()))
                + " FROM "
                + table.relation()
                + " AS stored) AS "
                + alias;
    return new Source(Namespace.of(new Range(columns, null), name), sql, false);
  }

  static String read(Column column) {
    return "stored." + DuckText.name(column.name()) + "::" + DuckText.typeOf(column.type());
  }

  private Source derived(Rows rows, String relation, @Nullable String name) {
    String alias = analysis.nextAlias();
    List<Term> columns = rows.references(alias, scope.select());
    columns.forEach(analysis::charge);
    Range range = range(rows, columns, Objects.requireNonNullElse(name, ""));
    SpanSeries.Compact compact = rows.compact();
    if (compact == null) {
      return new Source(Namespace.of(range, name), () -> relation + " AS " + alias, false);
    }
    SpanSeries item = new SpanSeries(compact, alias, columns, analysis);
    series.add(item);
    return new Source(Namespace.of(range, name), () -> item.sql() + " AS " + alias, false);
  }

  private Source unnest(Query.Unnest unnest, Namespace left) {
    Term array = queries.expressions.perRow(unnest.array(), scope.with(left), "UNNEST");
    if (!(array.type instanceof SqlType.Array type)) {
      throw new Mistake(
          "Values referenced in UNNEST must be arrays, but this has type " + array.type);
    }
    String alias = analysis.nextAlias();
    String name = Objects.requireNonNullElse(unnest.alias(), "");
    Term element =
        ReservationIds.carry(
            Term.column(alias + ".c1", new Column(name, type.element()), scope.select()),
            List.of(array));
    Namespace names = Namespace.of(Range.ofValue(element, name), unnest.alias());
    String offsetName = unnest.offset();
    String elements = "unnest(" + array.sql + ") AS c1";
    if (offsetName != null) {
      Term offset =
          Term.column(alias + ".c2", new Column(offsetName, SqlType.Scalar.INT64), scope.select());
      names = names.plus(new Namespace(List.of(new Named(offsetName, () -> offset)), Map.of()));
      elements =
          "unnest(a) AS c1, unnest(range(len(a))) AS c2 FROM (SELECT " + array.sql + " AS a)";
    }
    String sql = "(SELECT " + elements + ") AS " + alias;
    return new Source(names, () -> sql, true);
  }

  private Source joins(Query.Joins joins) {
    Source first = source(joins.first(), Namespace.EMPTY);
    Namespace names = first.names;
    List<Supplier<String>> parts = new ArrayList<>(List.of(first.sql));
    for (Query.Join join : joins.joins()) {
      Namespace left = names;
      Source right = source(join.right(), left);
      List<Term> conditions = new ArrayList<>();
      names = Mistake.locating(join.right().at(), () -> join(join, left, right, conditions));
      String on =
          join.kind() == JoinKind.CROSS
              ? ""
              : " ON " + (conditions.isEmpty() ? "true" : Term.join(" AND ", conditions));
      parts.add(() -> " " + join.kind() + " JOIN " + right.sql.get() + on);
    }
    return new Source(
        names,
        () -> parts.stream().map(Supplier::get).collect(Collectors.joining("", "(", ")")),
        false);
  }

  private Namespace join(Query.Join join, Namespace left, Source right, List<Term> conditions) {
    if (!join.using().isEmpty()) {
      return using(join, left, right.names, conditions);
    }
    Namespace both = left.plus(right.names);
    Expr on = join.on();
    if (on != null) {
      conditions.add(queries.expressions.condition(on, scope.with(both)).perRow("JOIN ON clause"));
    } else if (join.kind() != JoinKind.CROSS && !right.array) {
      throw new Mistake(
          join.kind() + " JOIN must have an immediately following ON or USING clause");
    }
    return both;
  }

  private Namespace using(Query.Join join, Namespace left, Namespace right, List<Term> conditions) {
    List<Named> columns = new ArrayList<>();
    Set<String> shared = new HashSet<>();
    for (String name : join.using()) {
      if (!shared.add(Identifiers.key(name))) {
        throw new Mistake("Duplicate column " + name + " in USING clause");
      }
      List<Term> sides = List.of(side(left, name, "left"), side(right, name, "right"));
      conditions.add(Operators.apply("=", sides, analysis));
      Term merged =
          join.kind() == JoinKind.FULL
              ? ReservationIds.carry(Functions.call("COALESCE", sides), sides)
              : sides.get(join.kind() == JoinKind.RIGHT ? 1 : 0);
      analysis.charge(merged);
      columns.add(new Named(name, () -> merged));
    }
    Stream.concat(left.columns.stream(), right.columns.stream())
        .filter(column -> !shared.contains(Identifiers.key(column.name())))
        .forEach(columns::add);
    return left.without(shared).merge(right.without(shared), columns);
  }

  private static Term side(Namespace names, String name, String side) {
    Named column = names.column(name);
    if (column == null) {
      throw new Mistake(
          "Column " + name + " in USING clause not found on " + side + " side of join");
    }
    return column.term().get();
  }
}
