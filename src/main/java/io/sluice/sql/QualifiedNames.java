package io.sluice.sql;

import io.sluice.model.SqlType;
import java.util.List;

/** Lets a short name be compared with a column that holds qualified ones. */
final class QualifiedNames {
  private QualifiedNames() {}

  static Term mark(Term column, Table table) {
    return table.qualified().contains(column.text) ? column.with(Term.Trait.QUALIFIED) : column;
  }

  /** Whether the term is such a column as it was stored, under whatever alias. */
  static boolean areIn(Term term) {
    return term.form == Term.Form.COLUMN && term.has(Term.Trait.QUALIFIED);
  }

  /** The operands of a test for equality or membership, with each short name written in full. */
  static List<Term> complete(List<Term> operands, Analysis analysis) {
    return operands.stream().anyMatch(QualifiedNames::areIn)
        ? operands.stream().map(operand -> complete(operand, analysis)).toList()
        : operands;
  }

  static Term complete(Term operand, Analysis analysis) {
    if (operand.type instanceof SqlType.Array array && Coercions.isArrayLiteral(operand)) {
      return Structs.array(array, operand.inputs.stream().map(e -> complete(e, analysis)).toList());
    }
    if (!operand.isKnown() || operand.type != SqlType.Scalar.STRING) {
      return operand;
    }
    String name = analysis.context.tables().qualify(operand.text);
    return name.equals(operand.text) ? operand : Literals.of(SqlType.Scalar.STRING, name);
  }
}
