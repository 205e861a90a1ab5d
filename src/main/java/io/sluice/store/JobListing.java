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

  /** How many jobs one page may pass over, when the filter wants only one creator's. */
  static final int MOST_SCANNED = 10_000;

  private static final Comparator<JobStatus> NEWEST_FIRST =
      comparingLong((JobStatus status) -> status.job().sequence()).reversed();

  private final JobReader reader;
  private final JobFilter filter;

  JobListing(JobReader reader, JobFilter filter) {
    this.reader = reader;
    this.filter = filter;
  }

  JobPage page(List<JobStatus> unfinished) throws SQLException {
    // Both sources are read one job past the page, which tells whether there is another page.
    int scanned = filter.creator() == null ? filter.pageSize() + 1 : MOST_SCANNED;
    List<JobStatus> finished =
        filter.states().contains(JobState.DONE) ? reader.finished(filter, scanned) : List.of();
    // A job that has ended since the engine was asked is in both; the set keeps the later news.
    TreeSet<JobStatus> candidates = new TreeSet<>(NEWEST_FIRST);
    candidates.addAll(finished);
    candidates.addAll(unfinished);
    // Beyond the last finished job that was read there may be unread ones, so the page stops there.
    boolean historyGoesOn = finished.size() == scanned;
    if (historyGoesOn) {
      candidates.tailSet(finished.get(scanned - 1), false).clear();
    }

    List<JobRecord> jobs = new ArrayList<>();
    long characters = 0;
    JobFilter.Cursor last = null;
    for (JobStatus status : candidates) {
      if (filter.wantsCreatorOf(status.job())) {
        if (jobs.size() == filter.pageSize() || characters > MOST_CHARACTERS) {
          return new JobPage(jobs, last);
        }
        JobDetails details = reader.details(status.job());
        if (details != null) {
          jobs.add(new JobRecord(status, details));
          characters += details.query() == null ? 0 : details.query().spec().characters();
        }
      }
      last = JobFilter.Cursor.at(status.job());
    }
    return new JobPage(jobs, historyGoesOn ? last : null);
  }
}
