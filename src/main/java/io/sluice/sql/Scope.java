package io.sluice.sql;

import static java.util.Objects.requireNonNull;

import io.sluice.sql.Namespace.Named;
import io.sluice.sql.Namespace.Range;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Identifiers;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What names mean at one place in a query: a chain of frames, innermost first.
 *
 * @param select the number of the SELECT that this place belongs to
 * @param windows the named windows of that SELECT
 */
record Scope(@Nullable Scope outer, Frame frame, int select, Map<String, Expr.Window> windows) {
  sealed interface Frame {}

  private record Columns(Namespace names) implements Frame {}

  private record Aliases(Map<String, List<Term>> terms) implements Frame {}

  private record Definition(String name, Rows rows, String relation) implements Frame {}

  /** The edge of a subquery, which collects the terms that reach across it. */
  private record Boundary(List<Term> references) implements Frame {}

  static final Scope ROOT = new Scope(null, new Columns(Namespace.EMPTY), 0, Map.of());

  Scope inSelect(int number, Map<String, Expr.Window> named) {
    return new Scope(outer, frame, number, named);
  }

  Scope with(Namespace names) {
    return under(new Columns(names));
  }

  /** The select list's names, which hide those of FROM in HAVING, QUALIFY and ORDER BY. */
  Scope withAliases(List<Rows.Output> outputs) {
    Map<String, List<Term>> terms = new HashMap<>();
    for (Rows.Output output : outputs) {
      terms
          .computeIfAbsent(Identifiers.key(output.name()), name -> new ArrayList<>())
          .add(output.term());
    }
    return under(new Aliases(terms));
  }

  Scope withDefinition(String name, Rows rows, String relation) {
    return under(new Definition(name, rows, relation));
  }

  Scope inSubquery(List<Term> references) {
    return under(new Boundary(references));
  }

  private Scope under(Frame inner) {
    return new Scope(this, inner, select, windows);
  }

  /** The WITH query of that name, with its relation in place of its text. */
  @Nullable Rows definition(String name) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      if (scope.frame instanceof Definition found && found.name.equalsIgnoreCase(name)) {
        return new Rows(
            found.relation, found.rows.columns(), found.rows.valueTable(), found.rows.compact());
      }
    }
    return null;
  }

  /** The table that a name means here, unless a column or an alias hides it. */
  @Nullable Range range(String name) {
    Scope scope = declaring(name);
    Range range = rangeIn(scope, name);
    if (range == null) {
      return null;
    }
    Term value = range.value();
    List<Named> columns =
        range.columns().stream()
            .map(c -> new Named(c.name(), () -> reach(scope, c.term().get())))
            .toList();
    return new Range(columns, value == null ? null : reach(scope, value));
  }

  /** {@code table.column}, or null if the first name is not that of a table with columns. */
  @Nullable Term column(String table, String name) {
    Scope scope = declaring(table);
    Range range = rangeIn(scope, table);
    if (range == null || range.value() != null) {
      return null;
    }
    List<Named> found =
        range.columns().stream().filter(c -> c.name().equalsIgnoreCase(name)).toList();
    if (found.size() != 1) {
      throw new Mistake(
          "Name %s %s inside %s"
              .formatted(name, found.isEmpty() ? "not found" : "is ambiguous", table));
    }
    return reach(scope, found.get(0).term().get());
  }

  @Nullable Term find(String name) {
    Scope scope = declaring(name);
    if (scope == null) {
      return null;
    }
    if (scope.frame instanceof Aliases aliases) {
      return reach(scope, alias(name, requireNonNull(aliases.terms.get(Identifiers.key(name)))));
    }
    Namespace names = ((Columns) scope.frame).names;
    Range range = names.range(name);
    return reach(
        scope, range != null ? range.row() : requireNonNull(names.column(name)).term().get());
  }

  private @Nullable Scope declaring(String name) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      if ((scope.frame instanceof Aliases aliases
              && aliases.terms.containsKey(Identifiers.key(name)))
          || (scope.frame instanceof Columns from
              && (from.names.range(name) != null || from.names.column(name) != null))) {
        return scope;
      }
    }
    return null;
  }

  private static @Nullable Range rangeIn(@Nullable Scope scope, String name) {
    return scope != null && scope.frame instanceof Columns from ? from.names.range(name) : null;
  }

  private static Term alias(String name, List<Term> terms) {
    Term first = terms.get(0);
    if (terms.stream().anyMatch(term -> !term.sql.equals(first.sql))) {
      throw new Mistake("Column name " + name + " is ambiguous");
    }
    if (first.has(Trait.VOLATILE)) {
      throw Mistake.unsupported("Computing with the random alias " + name + " in its own SELECT");
    }
    return first.isConstant() ? first.fixed() : first;
  }

  /** Notes the term at each subquery's edge between here and where it was declared. */
  @SuppressWarnings("ReferenceEquality")
  private Term reach(@Nullable Scope declaring, Term term) {
    for (Scope scope = this; scope != null && scope != declaring; scope = scope.outer) {
      if (scope.frame instanceof Boundary boundary) {
        if (term.has(Trait.AGGREGATE) || term.has(Trait.ANALYTIC)) {
          throw Mistake.unsupported("The alias of an aggregate or analytic call inside a subquery");
        }
        boundary.references.add(term);
      }
    }
    return term;
  }
}
