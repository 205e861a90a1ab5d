package io.sluice.query;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Event;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKey;
import io.sluice.model.JobState;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The details of some short queries that wait. Without them, a place on the backend stands empty
 * while the next query is read from the store. Confined to one thread.
 */
final class DetailsAtHand {
  private static final int MOST_JOBS = 1_000;
  private static final int LONGEST_QUERY = 2_000;

  private final Map<JobKey, JobDetails> waiting = new HashMap<>();

  /** Takes each event of a query, and gives its details if they are known and it waits no more. */
  @Nullable JobDetails follow(Event.JobEvent event) {
    JobKey key = event.status().job().key();
    boolean waits = event.status().state() == JobState.PENDING;
    if (!(event instanceof Event.JobSubmitted submitted)) {
      return waits ? null : waiting.remove(key);
    }
    JobDetails details = submitted.details();
    if (waits
        && waiting.size() < MOST_JOBS
        && requireNonNull(details.query()).spec().characters() <= LONGEST_QUERY) {
      waiting.put(key, details);
    }
    return waits ? null : details;
  }
}
