package io.sluice.query;

import io.sluice.backend.Backend;
import io.sluice.model.Checks;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.sql.AdminDdl;
import io.sluice.sql.AdminStatement;
import java.util.List;
import java.util.Objects;

/** Reads a statement far enough to know where it goes. May block briefly. */
final class Router {
  // They all run in one turn of the writer.
  private static final int MOST_ADMIN_STATEMENTS = 1_000;

  private final QuerySettings settings;
  private final Backend backend;

  Router(QuerySettings settings, Backend backend) {
    this.settings = settings;
    this.backend = backend;
  }

  Route route(Queries.Submission submission) {
    QuerySpec query = submission.query();
    if (!AdminDdl.matches(query.text())) {
      return new Route.ToBackend(
          Objects.requireNonNullElse(submission.location(), settings.defaultLocation()),
          backend.plan(submission.project(), query, submission.labels()));
    }
    if (query.legacySql() || query.destination() != null) {
      throw Refusal.invalid("Admin DDL is GoogleSQL, and takes no destination table.");
    }
    List<AdminStatement> statements =
        AdminDdl.parse(query.text(), submission.project(), settings.organization());
    Checks.inRange("number of statements", statements.size(), 1, MOST_ADMIN_STATEMENTS);
    return new Route.ToCatalog(
        Objects.requireNonNullElse(submission.location(), statements.get(0).location()),
        statements);
  }
}
