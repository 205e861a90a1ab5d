package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.terms.Coercions;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.DuckText;
import io.sluice.sql.terms.Literals;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lets a short name be compared with a column that holds qualified ones. */
final class QualifiedNames {
  private QualifiedNames() {}

  static Term mark(Term column, Table table) {
    return table.qualified().contains(column.text) ? column.with(Trait.QUALIFIED) : column;
  }

  /** Marks a term whose every value comes from one of the sources. */
  static Term carry(Term term, List<Term> sources) {
    if (sources.stream().noneMatch(QualifiedNames::areIn)) {
      return term;
    }
    boolean all = sources.stream().allMatch(source -> source.has(Trait.QUALIFIED));
    return term.with(all ? Trait.QUALIFIED : Trait.PARTLY_QUALIFIED);
  }

  /** Marks the result of a function that only picks among its arguments. */
  static Term carry(String function, Term result, List<Term> arguments) {
    return switch (function) {
      case "IFNULL", "COALESCE" -> carry(result, arguments);
      case "NULLIF" -> carry(result, arguments.subList(0, 1));
      default -> result;
    };
  }

  /** The operands of a test for equality or membership, with each short name written in full. */
  static List<Term> complete(List<Term> operands, Analysis analysis) {
    if (operands.stream().noneMatch(QualifiedNames::areIn)) {
      return operands;
    }
    Map<String, String> fullNames = new LinkedHashMap<>();
    for (Term operand : operands) {
      for (Term value : values(operand)) {
        if (value.isKnown() && value.type == Scalar.STRING) {
          String full = analysis.context.tables().qualify(value.text);
          if (!full.equals(value.text)) {
            fullNames.put(value.text, full);
          }
        }
      }
    }
    return fullNames.isEmpty()
        ? operands
        : operands.stream().map(operand -> inFull(operand, fullNames)).toList();
  }

  private static boolean areIn(Term term) {
    return term.has(Trait.QUALIFIED) || term.has(Trait.PARTLY_QUALIFIED);
  }

  /** The elements of an array that is written out or given as a parameter, or else the term. */
  private static List<Term> values(Term term) {
    if (Coercions.isArrayLiteral(term)) {
      return term.inputs;
    }
    boolean fixed = term.inputs.size() == 1 && term.inputs.get(0).sql.equals(term.sql);
    return fixed && term.type instanceof SqlType.Array ? values(term.inputs.get(0)) : List.of(term);
  }

  private static Term inFull(Term term, Map<String, String> fullNames) {
    if (term.type instanceof SqlType.Array array) {
      List<Term> elements = values(term);
      return elements.stream().anyMatch(Term::isKnown)
          ? Composites.array(array, elements.stream().map(e -> inFull(e, fullNames)).toList())
          : term;
    }
    if (term.type != Scalar.STRING) {
      return term;
    }
    if (term.has(Trait.PARTLY_QUALIFIED)) {
      // It may hold the short name itself, as IFNULL(id, 'default') does, which must still match.
      StringBuilder sql = new StringBuilder("CASE " + term.sql);
      fullNames.forEach(
          (name, full) ->
              sql.append(" WHEN " + DuckText.string(name) + " THEN " + DuckText.string(full)));
      return Term.of(sql + " ELSE " + term.sql + " END", term.type, List.of(term));
    }
    String full = term.isKnown() ? fullNames.get(term.text) : null;
    return full == null ? term : Literals.of(Scalar.STRING, full);
  }
}
