package io.sluice.model;

/** A job only moves forward through these, and may skip {@code RUNNING}. */
public enum JobState {
  PENDING,
  RUNNING,
  DONE
}
