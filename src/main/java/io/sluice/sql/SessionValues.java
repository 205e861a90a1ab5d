package io.sluice.sql;

import io.sluice.model.SqlType.Scalar;
import java.util.List;
import java.util.function.Function;

/** What a query can read of its {@link Session}. The values are bound, like parameters. */
final class SessionValues {
  private SessionValues() {}

  static Term user(Analysis analysis) {
    return bound("SESSION_USER", session -> session.user().name(), analysis);
  }

  static Term project(Analysis analysis) {
    return bound("The system variable @@project_id", session -> session.project().id(), analysis);
  }

  private static Term bound(String name, Function<Session, String> value, Analysis analysis) {
    Session session = analysis.context.session();
    if (session == null) {
      throw Mistake.unsupported(name + " outside a query on INFORMATION_SCHEMA");
    }
    return Term.of(analysis.parameters.text(value.apply(session)), Scalar.STRING, List.of());
  }
}
