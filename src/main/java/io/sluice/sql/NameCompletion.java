package io.sluice.sql;

import io.sluice.model.Refusal;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.DuckText;
import io.sluice.sql.terms.Literals;
import io.sluice.sql.terms.Template;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lets a reservation's bare name equal its id, in one test for equality or membership. Every side
 * is completed, since one such as {@code IFNULL(reservation_id, 'default')} may hold a bare name
 * too. A constant is completed here, and anything else while the query runs.
 */
final class NameCompletion {
  private final Map<String, String> ids = new TreeMap<>();
  private final Map<String, String> refusals = new TreeMap<>();
  private final boolean recased;

  NameCompletion(List<Term> sides, Table.Resolver tables) {
    recased = sides.stream().anyMatch(side -> side.has(Trait.RECASED_ID));
    for (String name : candidates(sides, tables)) {
      List<String> bearers = tables.reservationIds(name);
      if (bearers.size() > 1) {
        refusals.put(
            name,
            "The reservation name %s is ambiguous. Compare reservation_id with one of %s"
                .formatted(Refusal.quote(name), String.join(", ", bearers)));
      } else if (!bearers.isEmpty() && recased) {
        refusals.put(
            name,
            ("The reservation name %s cannot stand for %s once the letter case of reservation_id"
                    + " is changed. Compare reservation_id itself")
                .formatted(Refusal.quote(name), bearers.get(0)));
      } else if (!bearers.isEmpty()) {
        ids.put(name, bearers.get(0));
      }
    }
  }

  static List<Term> complete(List<Term> sides, Table.Resolver tables) {
    return sides.stream().map(new NameCompletion(sides, tables)::apply).toList();
  }

  boolean changesNothing() {
    return ids.isEmpty() && refusals.isEmpty();
  }

  Term apply(Term side) {
    if (changesNothing() || side.has(Trait.ID) || !Types.holdsText(side.type)) {
      return side;
    }
    if (side.type != Scalar.STRING) {
      return Composites.convert(side, side.type, (part, type) -> apply(part));
    }
    if (!side.isKnown()) {
      return Term.let(List.of(side), value -> whileRunning(value.get(0).sql));
    }
    String refusal = refusals.get(key(side.text));
    if (refusal != null) {
      throw new Mistake(refusal);
    }
    String id = ids.get(side.text);
    return id == null ? side : Literals.of(Scalar.STRING, id);
  }

  /** The bare names that could decide the test. Looking one up may read the history. */
  private Set<String> candidates(List<Term> sides, Table.Resolver tables) {
    if (sides.stream().noneMatch(side -> side.has(Trait.FROM_ID))) {
      return Set.of();
    }
    List<Term> computed = sides.stream().filter(side -> !side.isConstant()).toList();
    if (computed.size() > 1 && !computed.stream().allMatch(side -> side.has(Trait.ID))) {
      return tables.reservationNames();
    }
    return sides.stream()
        .filter(Term::isConstant)
        .flatMap(NameCompletion::texts)
        .map(this::key)
        .collect(Collectors.toSet());
  }

  private static Stream<String> texts(Term constant) {
    return constant.isKnown() && constant.type == Scalar.STRING
        ? Stream.of(constant.text)
        : constant.inputs.stream().flatMap(NameCompletion::texts);
  }

  private String key(String text) {
    return recased ? text.toLowerCase(Locale.ROOT) : text;
  }

  private Term whileRunning(String value) {
    String sql = lookUp(value, ids, value);
    if (!refusals.isEmpty()) {
      String refusal = lookUp(recased ? "lower(" + value + ")" : value, refusals, "NULL");
      sql = Template.apply("unless", refusal + " IS NOT NULL", refusal, sql);
    }
    return Term.of(sql, Scalar.STRING, List.of());
  }

  private static String lookUp(String value, Map<String, String> byName, String otherwise) {
    // Most values are ids, which have a colon, and need not meet each name in turn.
    StringBuilder sql =
        new StringBuilder("CASE WHEN contains(" + value + ", ':') THEN " + otherwise);
    byName.forEach((name, text) ->
        sql.append(
            " WHEN %s = %s THEN %s"
                .formatted(value, DuckText.string(name), DuckText.string(text))));
    return sql + " ELSE " + otherwise + " END";
  }
}
