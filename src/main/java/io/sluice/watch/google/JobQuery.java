package io.sluice.watch.google;

import io.sluice.model.Job;
import io.sluice.model.ProjectId;
import org.jspecify.annotations.Nullable;

/**
 * One listing of a project's jobs.
 *
 * @param createdFrom inclusive
 * @param createdTo inclusive; {@link Job#NEVER} for no bound
 * @param parent the script whose children are listed; null for top-level jobs
 */
public record JobQuery(States states, long createdFrom, long createdTo, @Nullable String parent) {
  public static final int PAGE_SIZE = 1_000;

  /** Holds neither query text nor users. */
  private static final String FIELDS =
      "nextPageToken,unreachable,jobs(jobReference(jobId,location),state,errorResult(reason,message),"
          + "configuration(jobType,reservation,query(priority,continuous)),statistics(creationTime,"
          + "startTime,endTime,reservation_id,numChildJobs,query/statementType))";

  public enum States {
    ALL(""),
    UNFINISHED("&stateFilter=pending&stateFilter=running"),
    DONE("&stateFilter=done");

    private final String filter;

    States(String filter) {
      this.filter = filter;
    }
  }

  public Call<ListedJob> of(ProjectId project) {
    // Only the full projection has the priority.
    String target =
        "/bigquery/v2/projects/%s/jobs?allUsers=true&projection=full&prettyPrint=false"
                .formatted(project)
            + states.filter
            + (createdFrom > 0 ? Call.parameter("minCreationTime", createdFrom) : "")
            + (createdTo < Job.NEVER ? Call.parameter("maxCreationTime", createdTo) : "")
            + (parent == null ? "" : Call.parameter("parentJobId", parent))
            + Call.parameter("maxResults", PAGE_SIZE)
            + Call.parameter("fields", FIELDS);
    return Call.get(Call.Host.BIGQUERY, target, "jobs", new JobEntries(project)::read);
  }
}
