package io.sluice.http.jobs;

import io.sluice.http.wire.Paging;
import io.sluice.http.wire.Query;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.model.Checks;
import io.sluice.model.JobFilter;
import io.sluice.model.JobPage;
import io.sluice.model.JobState;
import java.util.EnumSet;
import java.util.Set;

/**
 * What {@code jobs.list} asks for.
 *
 * @param full with each job's configuration, status and creator
 */
record JobListing(JobFilter filter, boolean full) {
  private enum Projection {
    FULL,
    MINIMAL
  }

  static JobListing of(Request request) {
    Query query = request.query();
    Set<JobState> states = EnumSet.noneOf(JobState.class);
    query
        .all("stateFilter")
        .forEach(name -> states.add(Checks.oneOf("stateFilter", name, JobState.class)));
    JobFilter filter =
        new JobFilter(
            request.project(),
            states.isEmpty() ? EnumSet.allOf(JobState.class) : states,
            query.flag("allUsers") ? null : request.caller(),
            query.integer("minCreationTime").orElse(0L),
            query.integer("maxCreationTime").orElse(Long.MAX_VALUE),
            query.text("pageToken").map(JobListing::cursorIn).orElse(null),
            Paging.of(query, "maxResults").size());
    Projection projection =
        query
            .text("projection")
            .map(name -> Checks.oneOf("projection", name, Projection.class))
            .orElse(Projection.FULL);
    return new JobListing(filter, projection == Projection.FULL);
  }

  Reply reply(JobPage page) {
    return Reply.json(out -> {
      out.text("kind", "bigquery#jobList");
      out.objects("jobs", page.jobs(), (entry, job) -> JobResource.writeListed(entry, job, full));
      JobFilter.Cursor next = page.next();
      if (next != null) {
        out.text("nextPageToken", Paging.tokenAfter(next.createdAt(), next.sequence()));
      }
    });
  }

  private static JobFilter.Cursor cursorIn(String token) {
    long[] key = Paging.numbersIn(token, 2);
    return new JobFilter.Cursor(key[0], key[1]);
  }
}
