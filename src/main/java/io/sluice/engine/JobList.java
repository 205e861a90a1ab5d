package io.sluice.engine;

import java.util.Arrays;
import java.util.function.Predicate;

/**
 * Some of a project's jobs in one pool, in the order of their submission.
 *
 * <p>An array rather than a linked list or a tree: it costs four bytes a job, gives a job's
 * position by binary search, and jobs nearly always join at the back and leave from the front.
 */
sealed class JobList permits Lane {
  ProjectQueue queue;

  private LiveJob[] jobs = new LiveJob[2];
  private int head;
  private int tail;

  // No job here is newer. It lets a job join at the back without a look at one that has gone cold.
  private long newest;

  JobList(ProjectQueue queue) {
    this.queue = queue;
  }

  final int size() {
    return tail - head;
  }

  final LiveJob get(int index) {
    return jobs[head + index];
  }

  /** How many of these jobs have a smaller sequence number. */
  final int countBefore(long sequence) {
    return sequence > newest ? size() : countWhile(job -> job.sequence < sequence);
  }

  /** How many jobs pass a test that the older ones pass and the newer ones fail. */
  final int countWhile(Predicate<LiveJob> isEarly) {
    int low = head;
    int high = tail;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (isEarly.test(jobs[middle])) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - head;
  }

  final void add(LiveJob job) {
    if (tail == jobs.length) {
      jobs = Arrays.copyOfRange(jobs, head, tail + size() / 2 + 2);
      tail -= head;
      head = 0;
    }
    int at = head + countBefore(job.sequence);
    System.arraycopy(jobs, at, jobs, at + 1, tail++ - at);
    jobs[at] = job;
    job.list = this;
    newest = Math.max(newest, job.sequence);
  }

  final void remove(LiveJob job) {
    int before = jobs[head] == job ? 0 : countBefore(job.sequence);
    int after = size() - before - 1;
    if (before < after) {
      System.arraycopy(jobs, head, jobs, head + 1, before);
      jobs[head++] = null;
    } else {
      System.arraycopy(jobs, head + before + 1, jobs, head + before, after);
      jobs[--tail] = null;
    }
  }
}
