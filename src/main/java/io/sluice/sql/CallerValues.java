package io.sluice.sql;

import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.terms.Term;
import java.util.List;
import java.util.function.Function;

/** What a query can read of its {@link Caller}. The values are bound, like parameters. */
final class CallerValues {
  private CallerValues() {}

  static Term user(Analysis analysis) {
    return bound("SESSION_USER", caller -> caller.user().name(), analysis);
  }

  static Term project(Analysis analysis) {
    return bound("The system variable @@project_id", caller -> caller.project().id(), analysis);
  }

  private static Term bound(String name, Function<Caller, String> value, Analysis analysis) {
    Caller caller = analysis.context.caller();
    if (caller == null) {
      throw Mistake.unsupported(name + " outside a query on INFORMATION_SCHEMA");
    }
    return Term.of(analysis.parameters.text(value.apply(caller)), Scalar.STRING, List.of());
  }
}
