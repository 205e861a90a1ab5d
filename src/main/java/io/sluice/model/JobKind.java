package io.sluice.model;

/** Where a job's work happens. */
public enum JobKind {
  /** With its holder, who renews it and says when it is finished. */
  LEASE,
  /** On the SQL backend, where it needs a place too. */
  QUERY
}
