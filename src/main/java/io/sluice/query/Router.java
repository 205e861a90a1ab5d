package io.sluice.query;

import io.sluice.backend.Backend;
import io.sluice.model.QuerySpec;
import java.util.Objects;

/** Reads a statement far enough to know where it goes. May block briefly. */
final class Router {
  private final QuerySettings settings;
  private final Backend backend;

  Router(QuerySettings settings, Backend backend) {
    this.settings = settings;
    this.backend = backend;
  }

  Route route(Queries.Submission submission) {
    QuerySpec query = submission.query();
    return new Route.ToBackend(
        Objects.requireNonNullElse(submission.location(), settings.defaultLocation()),
        backend.plan(submission.project(), query, submission.labels()));
  }
}
