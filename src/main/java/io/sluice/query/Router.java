package io.sluice.query;

import io.sluice.backend.Backend;
import io.sluice.model.Checks;
import io.sluice.model.Principal;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.sql.AdminDdl;
import io.sluice.sql.AdminStatement;
import io.sluice.views.ViewQuery;
import io.sluice.views.Views;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Reads a statement far enough to know where it goes. May block briefly. */
final class Router {
  // They all run in one turn of the writer.
  private static final int MOST_ADMIN_STATEMENTS = 1_000;

  private final QuerySettings settings;
  private final Backend backend;
  private final Views views;

  Router(QuerySettings settings, Backend backend, Views views) {
    this.settings = settings;
    this.backend = backend;
    this.views = views;
  }

  Route route(Principal by, Queries.Submission submission) {
    QuerySpec query = submission.query();
    if (isOurs(query.text(), Views::areNamedIn)) {
      ViewQuery asked = new ViewQuery(by, submission.project(), submission.location(), query);
      Views.Outline outline = views.check(asked);
      return new Route.ToViews(outline.location(), outline.schema(), asked);
    }
    if (!isOurs(query.text(), AdminDdl::matches)) {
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

  /** What looks like ours may stand inside one of the backend's own kinds of string or comment. */
  private boolean isOurs(String text, Predicate<String> looksLikeOurs) {
    return looksLikeOurs.test(text) && looksLikeOurs.test(backend.withoutQuoted(text));
  }
}
