package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Identifiers;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a FROM clause, or a part of one, makes visible. */
final class Namespace {
  /** A column. Asking for its term marks it as used. The name may be empty. */
  record Named(String name, Supplier<Term> term) {}

  /**
   * What a table's alias stands for.
   *
   * @param value the row itself, if each row is one value, as from UNNEST
   */
  record Range(List<Named> columns, @Nullable Term value) {
    static Range ofValue(Term value, String name) {
      if (!(value.type instanceof SqlType.Struct struct)) {
        return new Range(List.of(new Named(name, () -> value)), value);
      }
      List<Named> fields = new ArrayList<>();
      for (Column field : struct.fields()) {
        int index = fields.size();
        fields.add(new Named(field.name(), () -> Composites.field(value, index)));
      }
      return new Range(fields, value);
    }

    Term row() {
      return value != null
          ? value
          : Composites.struct(
              columns.stream().map(Named::name).toList(),
              columns.stream().map(c -> c.term.get()).toList());
    }
  }

  static final Namespace EMPTY = new Namespace(List.of(), Map.of());

  /** In the order of {@code SELECT *}. */
  final List<Named> columns;

  private final Map<String, Range> ranges;
  private final Map<String, List<Named>> byName = new HashMap<>();

  Namespace(List<Named> columns, Map<String, Range> ranges) {
    Limits.require(columns.size(), Limits.COLUMNS, "columns");
    this.columns = columns;
    this.ranges = ranges;
    for (Named column : columns) {
      byName.computeIfAbsent(Identifiers.key(column.name), name -> new ArrayList<>(1)).add(column);
    }
  }

  static Namespace of(Range range, @Nullable String alias) {
    return new Namespace(
        range.columns, alias == null ? Map.of() : Map.of(Identifiers.key(alias), range));
  }

  /** The aliases of both, over the given columns. */
  Namespace merge(Namespace other, List<Named> merged) {
    Map<String, Range> all = new HashMap<>(ranges);
    other.ranges.forEach((alias, range) -> {
      if (all.put(alias, range) != null) {
        throw new Mistake("Duplicate table alias " + alias + " in the same FROM clause");
      }
    });
    return new Namespace(merged, all);
  }

  /** After USING, such a name means the merged column even if it was an array's alias. */
  Namespace without(Set<String> aliases) {
    Map<String, Range> kept = new HashMap<>(ranges);
    kept.entrySet()
        .removeIf(range -> range.getValue().value != null && aliases.contains(range.getKey()));
    return new Namespace(columns, kept);
  }

  Namespace plus(Namespace other) {
    return merge(other, Stream.concat(columns.stream(), other.columns.stream()).toList());
  }

  @Nullable Range range(String alias) {
    return ranges.get(Identifiers.key(alias));
  }

  @Nullable Named column(String name) {
    List<Named> found = byName.getOrDefault(Identifiers.key(name), List.of());
    if (found.size() > 1) {
      throw new Mistake("Column name " + name + " is ambiguous");
    }
    return found.isEmpty() ? null : found.get(0);
  }
}
