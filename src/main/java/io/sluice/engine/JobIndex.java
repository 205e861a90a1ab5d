package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.model.JobKey;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds unfinished jobs by key. A {@code HashMap} would keep a node and a key alive for each job,
 * and chasing those took a fifth of the engine's time. Here a job sits in any free slot of its
 * bucket, tagged with a byte of its hash, so a search reads eight bytes of a small array.
 */
final class JobIndex {
  private static final int BUCKET_SIZE = 8;
  private static final int GOLDEN_RATIO = 0x9E3779B9;
  private static final byte FREE = 0;

  // Jobs whose bucket was full: under 1% by chance, or all if a client picks ids that collide.
  private final Map<JobKey, LiveJob> overflow = new HashMap<>();

  private @Nullable LiveJob[] jobs = new LiveJob[16 * BUCKET_SIZE];
  private byte[] tags = new byte[jobs.length];
  private int size;

  @Nullable LiveJob find(JobKey key) {
    int hash = key.hashCode();
    for (int slot = bucket(hash), end = slot + BUCKET_SIZE; slot < end; slot++) {
      if (tags[slot] == tag(hash) && requireNonNull(jobs[slot]).hasKey(key)) {
        return jobs[slot];
      }
    }
    return overflow.get(key);
  }

  void add(LiveJob job) {
    if (++size > jobs.length / 2) {
      grow();
    }
    place(job);
  }

  void remove(LiveJob job) {
    size--;
    for (int slot = bucket(job.keyHash), end = slot + BUCKET_SIZE; slot < end; slot++) {
      if (jobs[slot] == job) {
        jobs[slot] = null;
        tags[slot] = FREE;
        return;
      }
    }
    overflow.remove(job.job().key());
  }

  private void place(LiveJob job) {
    for (int slot = bucket(job.keyHash), end = slot + BUCKET_SIZE; slot < end; slot++) {
      if (tags[slot] == FREE) {
        jobs[slot] = job;
        tags[slot] = tag(job.keyHash);
        return;
      }
    }
    overflow.put(job.job().key(), job);
  }

  private void grow() {
    @Nullable LiveJob[] old = jobs;
    jobs = new LiveJob[2 * old.length];
    tags = new byte[jobs.length];
    for (LiveJob job : old) {
      if (job != null) {
        place(job);
      }
    }
  }

  private int bucket(int hash) {
    return ((hash * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(jobs.length - 1)) & -BUCKET_SIZE;
  }

  private static byte tag(int hash) {
    return (byte) (hash | 0x80);
  }
}
