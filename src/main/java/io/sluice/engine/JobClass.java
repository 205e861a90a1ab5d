package io.sluice.engine;

import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.Priority;

/** Jobs of one class meet the same limits, so if one of them may start, so may the others. */
enum JobClass {
  INTERACTIVE_LEASE(Priority.INTERACTIVE, JobKind.LEASE),
  INTERACTIVE_QUERY(Priority.INTERACTIVE, JobKind.QUERY),
  BATCH_LEASE(Priority.BATCH, JobKind.LEASE),
  BATCH_QUERY(Priority.BATCH, JobKind.QUERY);

  final Priority priority;
  final JobKind kind;

  JobClass(Priority priority, JobKind kind) {
    this.priority = priority;
    this.kind = kind;
  }

  static JobClass of(Priority priority, JobKind kind) {
    if (priority == Priority.INTERACTIVE) {
      return kind == JobKind.LEASE ? INTERACTIVE_LEASE : INTERACTIVE_QUERY;
    }
    return kind == JobKind.LEASE ? BATCH_LEASE : BATCH_QUERY;
  }

  static JobClass of(JobRequest request) {
    return of(request.priority(), request.kind());
  }

  /** Whether such a job may take a free place in its pool. */
  boolean mayStart(boolean batchIsOpen, boolean backendIsOpen) {
    return (batchIsOpen || priority == Priority.INTERACTIVE)
        && (backendIsOpen || kind == JobKind.LEASE);
  }
}
