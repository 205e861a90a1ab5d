package io.sluice.store;

import static java.util.Comparator.comparingLong;

import io.sluice.model.JobDetails;
import io.sluice.model.JobFilter;
import io.sluice.model.JobPage;
import io.sluice.model.JobRecord;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/** Makes a page of a project's jobs from the engine's unfinished ones and the stored history. */
final class JobListing {
  /** A page ends early rather than hold more query text than this. */
  private static final long MOST_CHARACTERS = 8 << 20;

  private static final Comparator<JobStatus> NEWEST_FIRST =
      comparingLong((JobStatus status) -> status.job().sequence()).reversed();

  private final JobReader reader;
  private final JobFilter filter;

  JobListing(JobReader reader, JobFilter filter) {
    this.reader = reader;
    this.filter = filter;
  }

  JobPage page(List<JobStatus> unfinished) throws SQLException {
    // A job that has ended since the engine was asked is in both; the set keeps the later news.
    TreeSet<JobStatus> candidates = new TreeSet<>(NEWEST_FIRST);
    if (filter.states().contains(JobState.DONE)) {
      // Both sources are read one job past the page, which tells whether there is another page.
      candidates.addAll(reader.finished(filter, filter.pageSize() + 1));
    }
    candidates.addAll(unfinished);

    List<JobRecord> jobs = new ArrayList<>();
    long characters = 0;
    JobFilter.Cursor last = null;
    for (int room = filter.pageSize(); room > 0 && characters <= MOST_CHARACTERS; room--) {
      JobStatus status = candidates.pollFirst();
      if (status == null) {
        break;
      }
      JobDetails details = reader.details(status.job());
      if (details != null) {
        jobs.add(new JobRecord(status, details));
        characters += details.query() == null ? 0 : details.query().spec().characters();
      }
      last = JobFilter.Cursor.at(status.job());
    }
    return new JobPage(jobs, candidates.isEmpty() ? null : last);
  }
}
