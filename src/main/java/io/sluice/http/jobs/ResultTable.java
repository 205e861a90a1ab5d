package io.sluice.http.jobs;

import io.sluice.model.JobKey;
import io.sluice.model.JobRecord;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Refusal;
import io.sluice.model.TableId;
import java.util.Optional;

/**
 * The anonymous table that holds a query's result, named after its job. Google's Java client reads
 * results only this way, unless its first call brought them all.
 */
final class ResultTable {
  private static final String DATASET = "_sluice_results";

  private ResultTable() {}

  /** Empty until the job has succeeded, and for a statement with no result. */
  static Optional<TableId> of(JobRecord record) {
    JobStatus status = record.status();
    if (status.state() != JobState.DONE
        || status.error() != null
        || JobResource.query(record).resultId() == null) {
      return Optional.empty();
    }
    JobKey key = status.job().key();
    return Optional.of(new TableId(key.project(), DATASET, key.id()));
  }

  static JobKey jobOf(TableId table) {
    if (!table.dataset().equals(DATASET)) {
      throw notFound(table);
    }
    return new JobKey(table.project(), table.table());
  }

  static Refusal notFound(TableId table) {
    return Refusal.notFound(
        "Table %s. Only the result of a query that has succeeded can be read as a table."
            .formatted(
                Refusal.quote(table.project() + ":" + table.dataset() + "." + table.table())));
  }
}
