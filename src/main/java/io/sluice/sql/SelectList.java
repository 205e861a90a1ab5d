package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.Namespace.Named;
import io.sluice.sql.Namespace.Range;
import io.sluice.sql.Rows.Output;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Identifiers;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates the items of a SELECT, writing each star out as its columns. */
final class SelectList {
  private final QueryTranslator queries;
  private final Scope scope;
  private final @Nullable Namespace from;
  private final List<Output> outputs = new ArrayList<>();

  SelectList(QueryTranslator queries, Scope scope, @Nullable Namespace from) {
    this.queries = queries;
    this.scope = scope;
    this.from = from;
  }

  List<Output> outputs(List<Query.Item> items) {
    for (Query.Item item : items) {
      if (item instanceof Query.Single single) {
        outputs.add(output(single.column()));
      } else if (item instanceof Query.Star star) {
        outputs.addAll(Mistake.locating(star.at(), () -> star(star)));
      }
      Limits.require(outputs.size(), Limits.COLUMNS, "columns");
    }
    return outputs;
  }

  private Output output(Expr.Aliased column) {
    Term term = queries.expressions.term(column.value(), scope);
    // CURRENT_DATE without parentheses looks like a name, but is a call and gives none.
    boolean call =
        column.alias() == null
            && column.value() instanceof Expr.Name name
            && scope.find(name.name()) == null;
    return new Output(call ? "" : column.name(), term);
  }

  private List<Output> star(Query.Star star) {
    List<Named> columns = columns(star.base());
    Map<String, Long> counts =
        columns.stream()
            .collect(Collectors.groupingBy(c -> Identifiers.key(c.name()), Collectors.counting()));
    Set<String> dropped = new HashSet<>();
    for (String name : star.except()) {
      if (counts.remove(Identifiers.key(name)) == null) {
        throw new Mistake("Column " + name + " in SELECT * EXCEPT list does not exist");
      }
      dropped.add(Identifiers.key(name));
    }
    Map<String, Output> replaced = new HashMap<>();
    for (Expr.Aliased replacement : star.replace()) {
      String key = Identifiers.key(replacement.name());
      if (!Objects.equals(counts.remove(key), 1L)) {
        throw new Mistake(
            "Column "
                + replacement.name()
                + " in SELECT * REPLACE list does not exist or is ambiguous");
      }
      replaced.put(key, output(replacement));
    }
    List<Output> expanded = new ArrayList<>();
    for (Named column : columns) {
      String key = Identifiers.key(column.name());
      if (replaced.containsKey(key)) {
        expanded.add(replaced.get(key));
      } else if (!dropped.contains(key)) {
        expanded.add(new Output(column.name(), queries.analysis.charge(column.term().get())));
      }
    }
    if (expanded.isEmpty()) {
      throw new Mistake("SELECT * expands to zero columns after applying EXCEPT");
    }
    return expanded;
  }

  private List<Named> columns(@Nullable Expr base) {
    if (base == null) {
      if (from == null) {
        throw new Mistake("SELECT * must have a FROM clause");
      }
      return from.columns;
    }
    Range table = base instanceof Expr.Name name ? scope.range(name.name()) : null;
    if (table != null && table.value() == null) {
      return table.columns();
    }
    Term struct = queries.expressions.term(base, scope);
    if (!(struct.type instanceof SqlType.Struct)) {
      throw new Mistake("Dot-star is not supported for type " + struct.type);
    }
    if (struct.has(Term.Trait.VOLATILE)) {
      throw Mistake.unsupported("Dot-star on a random value");
    }
    return Range.ofValue(struct, "").columns();
  }
}
