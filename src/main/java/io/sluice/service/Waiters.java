package io.sluice.service;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import io.sluice.model.Job;
import io.sluice.model.JobKey;
import io.sluice.model.JobView;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** The open long polls. Each is a future and a deadline, never a thread. */
final class Waiters {
  /** One poll, answered when its job leaves the queue or at its deadline. */
  record Waiter(JobKey key, CompletableFuture<JobView> reply, long deadline, long number) {}

  private final Map<JobKey, Set<Waiter>> byJob = new HashMap<>();
  private final TreeSet<Waiter> byDeadline =
      new TreeSet<>(comparingLong(Waiter::deadline).thenComparingLong(Waiter::number));
  private long added;

  // Each waiter's own deadline is less by this, so that all can be put off at once.
  private long postponed;

  Waiter add(JobKey key, CompletableFuture<JobView> reply, long deadline) {
    Waiter waiter = new Waiter(key, reply, deadline - postponed, ++added);
    byJob.computeIfAbsent(key, _ -> new HashSet<>(2)).add(waiter);
    byDeadline.add(waiter);
    return waiter;
  }

  /** Returns whether it was still there. */
  boolean remove(Waiter waiter) {
    if (!byDeadline.remove(waiter)) {
      return false;
    }
    requireNonNull(byJob.get(waiter.key)).remove(waiter);
    byJob.remove(waiter.key, Set.of());
    return true;
  }

  Set<Waiter> removeAll(JobKey key) {
    Set<Waiter> waiters = byJob.isEmpty() ? null : byJob.remove(key);
    if (waiters == null) {
      return Set.of();
    }
    waiters.forEach(byDeadline::remove);
    return waiters;
  }

  boolean waitFor(JobKey key) {
    return byJob.containsKey(key);
  }

  List<Waiter> dueBy(long time) {
    return nextDeadline() > time
        ? List.of()
        : byDeadline.stream().takeWhile(waiter -> waiter.deadline + postponed <= time).toList();
  }

  long nextDeadline() {
    return byDeadline.isEmpty() ? Job.NEVER : byDeadline.first().deadline + postponed;
  }

  void postponeAll(long millis) {
    postponed += millis;
  }
}
