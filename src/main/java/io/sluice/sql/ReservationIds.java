package io.sluice.sql;

import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Follows the values of {@code reservation_id} through a query, for {@link NameCompletion}. */
final class ReservationIds {
  private static final Set<Trait> TRAITS = Set.of(Trait.ID, Trait.FROM_ID, Trait.RECASED_ID);
  private static final Set<String> RECASING = Set.of("LOWER", "UPPER", "INITCAP");
  // Whoever takes the id apart knows its form, and compares with the part.
  private static final Pattern CUTTING =
      Pattern.compile("SPLIT|SUBSTR|SUBSTRING|LEFT|RIGHT|REPLACE|REGEXP_\\w+");

  private ReservationIds() {}

  static Term mark(Term column, Table table) {
    return table.reservationIds().contains(column.text)
        ? column.with(Trait.ID).with(Trait.FROM_ID)
        : column;
  }

  /** Marks a term whose values come from these sources, whatever its inputs are. */
  static Term carry(Term term, List<Term> sources) {
    Term marked = term.without(TRAITS);
    if (!Types.holdsText(term.type) || sources.stream().noneMatch(s -> s.has(Trait.FROM_ID))) {
      return marked;
    }
    marked = marked.with(Trait.FROM_ID);
    if (sources.stream().anyMatch(source -> source.has(Trait.RECASED_ID))) {
      return marked.with(Trait.RECASED_ID);
    }
    return term.type == Scalar.STRING && sources.stream().allMatch(source -> source.has(Trait.ID))
        ? marked.with(Trait.ID)
        : marked;
  }

  /** Marks the result of a scalar function. */
  static Term after(String function, Term result) {
    if (!result.has(Trait.FROM_ID)) {
      return result;
    }
    if (CUTTING.matcher(function).matches()) {
      return result.without(TRAITS);
    }
    return RECASING.contains(function) ? result.with(Trait.RECASED_ID) : result;
  }
}
