package io.sluice.model;

/** Batch jobs have a lower limit of their own, which keeps places free for interactive ones. */
public enum Priority {
  INTERACTIVE,
  BATCH
}
