package io.sluice.query;

import io.sluice.backend.Backend;
import io.sluice.model.Column;
import io.sluice.model.Command;
import io.sluice.model.JobError;
import io.sluice.model.Location;
import io.sluice.model.Refusal;
import io.sluice.service.QueryAdmission;
import io.sluice.sql.AdminStatement;
import io.sluice.views.ViewQuery;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a statement goes, and what is known of it beforehand. */
sealed interface Route {
  Location location();

  Backend.Plan plan();

  /** Past the queue to INFORMATION_SCHEMA. A script counts as the query that it ends with. */
  record ToViews(Location location, List<Column> schema, ViewQuery query) implements Route {
    @Override
    public Backend.Plan plan() {
      return new Backend.Plan("SELECT", true, true, schema);
    }
  }

  /** Through the queue to the backend. */
  record ToBackend(Location location, Backend.Plan plan) implements Route {}

  /** Past the queue, as the commands that REST would issue. */
  record ToCatalog(Location location, List<AdminStatement> statements)
      implements Route, QueryAdmission.Work {
    @Override
    public Backend.Plan plan() {
      String type = statements.size() == 1 ? statements.get(0).type().name() : "SCRIPT";
      return new Backend.Plan(type, false, false, List.of());
    }

    List<Command.Admin> commands() {
      return statements.stream().flatMap(each -> each.commands().stream()).toList();
    }

    /** As in a BigQuery script, the first failure ends it and the statements before it stand. */
    @Override
    public @Nullable JobError run(Consumer<Command.Admin> administer) {
      for (AdminStatement statement : statements) {
        try {
          statement.commands().forEach(administer);
        } catch (Refusal refusal) {
          if (!statement.tolerates(refusal)) {
            return JobError.of(refusal, " at " + statement.position());
          }
        }
      }
      return null;
    }
  }
}
