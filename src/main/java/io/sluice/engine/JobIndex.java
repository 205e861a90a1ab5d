package io.sluice.engine;

import io.sluice.model.JobKey;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds unfinished jobs by key. A {@code HashMap} would keep a node and a key alive for each job,
 * and chasing those took a fifth of the engine's time. Here a job sits in any free slot of its
 * bucket, beside its hash, so a search reads one stretch of one array.
 */
final class JobIndex {
  private static final int BUCKET_SIZE = 8;
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  // Jobs whose bucket was full: under 1% by chance, or all if a client picks ids that collide.
  private final Map<JobKey, LiveJob> overflow = new HashMap<>();

  private @Nullable LiveJob[] jobs = new LiveJob[16 * BUCKET_SIZE];
  private int[] hashes = new int[jobs.length];
  private int size;

  @Nullable LiveJob find(JobKey key) {
    int hash = key.hashCode();
    for (int slot = bucket(hash), end = slot + BUCKET_SIZE; slot < end; slot++) {
      LiveJob job = jobs[slot];
      if (hashes[slot] == hash && job != null && job.hasKey(key)) {
        return job;
      }
    }
    return overflow.get(key);
  }

  void add(LiveJob job) {
    if (++size > jobs.length / 2) {
      grow();
    }
    if (!replace(null, job, job.keyHash)) {
      overflow.put(job.job().key(), job);
    }
  }

  void remove(LiveJob job) {
    size--;
    if (!replace(job, null, job.keyHash)) {
      overflow.remove(job.job().key());
    }
  }

  private boolean replace(@Nullable LiveJob old, @Nullable LiveJob job, int hash) {
    for (int slot = bucket(hash), end = slot + BUCKET_SIZE; slot < end; slot++) {
      if (jobs[slot] == old) {
        jobs[slot] = job;
        hashes[slot] = hash;
        return true;
      }
    }
    return false;
  }

  /** Each bucket splits in two, so every job finds a slot. */
  private void grow() {
    @Nullable LiveJob[] oldJobs = jobs;
    int[] oldHashes = hashes;
    jobs = new LiveJob[2 * oldJobs.length];
    hashes = new int[jobs.length];
    for (int slot = 0; slot < oldJobs.length; slot++) {
      if (oldJobs[slot] != null) {
        replace(null, oldJobs[slot], oldHashes[slot]);
      }
    }
  }

  private int bucket(int hash) {
    return ((hash * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(jobs.length - 1)) & -BUCKET_SIZE;
  }
}
