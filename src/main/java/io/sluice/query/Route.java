package io.sluice.query;

import io.sluice.backend.Backend;
import io.sluice.model.Location;

/** Where a statement goes, and what is known of it beforehand. */
sealed interface Route {
  Queries.DryRun outline();

  /** Through the queue to the backend. */
  record ToBackend(Location location, Backend.Plan plan) implements Route {
    @Override
    public Queries.DryRun outline() {
      return new Queries.DryRun(location, plan.statementType(), plan.schema());
    }
  }
}
