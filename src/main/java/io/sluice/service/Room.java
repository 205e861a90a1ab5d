package io.sluice.service;

import io.sluice.model.Event;
import io.sluice.model.JobKey;
import io.sluice.model.Refusal;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Stops submissions while memory and disk still have room to finish the jobs already accepted. */
final class Room {
  private static final long DISK_RESERVE_BYTES = 128L << 20;
  private static final long DISK_BYTES_PER_JOB = 512;

  private final int maxJobs;
  private final LongSupplier freeBytes;
  private int jobs;

  Room(int maxJobs, LongSupplier freeBytes) {
    this.maxJobs = maxJobs;
    this.freeBytes = freeBytes;
  }

  void record(Event.JobEvent event) {
    jobs += growth(event);
  }

  /** By how much the event raises the count of unfinished jobs. */
  static int growth(Event.JobEvent event) {
    int weight = weight(event.status().job().key());
    if (event instanceof Event.JobSubmitted || event instanceof Event.JobRecovered) {
      return weight;
    }
    return event instanceof Event.JobEnded ? -weight : 0;
  }

  /** Why the job cannot be taken; null if it can. */
  @Nullable Refusal refusalFor(JobKey key) {
    if (jobs + weight(key) > maxJobs) {
      return Refusal.overQuota(
          "the service holds its maximum of %s unfinished jobs.".formatted(maxJobs));
    }
    return unlessDiskHas(DISK_RESERVE_BYTES, "new jobs");
  }

  /**
   * What bypasses the queue is stored too. It goes on for longer, so that a queue can be mended.
   */
  void requireForAdministration() {
    Refusal noRoom = unlessDiskHas(DISK_RESERVE_BYTES / 2, "new jobs or changes");
    if (noRoom != null) {
      throw noRoom;
    }
  }

  private @Nullable Refusal unlessDiskHas(long reserve, String refused) {
    long free = freeBytes.getAsLong();
    if (free >= reserve + jobs * DISK_BYTES_PER_JOB) {
      return null;
    }
    return Refusal.overQuota(
        "the service's disk is nearly full (%s MB free), so it takes no %s."
            .formatted(free / 1_000_000, refused));
  }

  /** An id of 100 characters or more counts as several jobs, as it does in memory. */
  static int weight(JobKey key) {
    return 1 + (key.id().length() + 300) / 400;
  }
}
