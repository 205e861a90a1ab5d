package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.Job;
import io.sluice.model.JobRecord;
import io.sluice.model.JobState;
import io.sluice.model.QueryDetails;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How many rows a job's DML changed, kept as a result of one cell beside any rows of its own. */
public final class AffectedRows {
  private static final List<Column> SCHEMA = List.of(new Column("rows", SqlType.Scalar.INT64));

  private AffectedRows() {}

  public static boolean areCountedFor(JobRecord job) {
    QueryDetails query = job.details().query();
    return job.status().state() == JobState.DONE
        && job.status().error() == null
        && query != null
        && StatementTypes.isDml(query.statementType());
  }

  /** Never fails, since the statement has committed. */
  public static void store(Results results, Job job, long count) {
    try (ResultWriter writer = results.write(idOf(job), SCHEMA)) {
      writer.add(List.of(new SqlValue.Scalar(Long.toString(count))));
      writer.commit();
    } catch (QueryFailure noRoom) {
      // The count is then unknown, as it is once it has expired.
    }
  }

  public static @Nullable Long find(Results results, Job job) {
    return results
        .page(idOf(job), 0, 1)
        .map(page -> Long.valueOf(((SqlValue.Scalar) page.rows().get(0).get(0)).text()))
        .orElse(null);
  }

  private static UUID idOf(Job job) {
    String name = job.request().qualifiedId() + " " + job.createdAt();
    return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
  }
}
