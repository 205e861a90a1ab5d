package io.sluice.model;

/** The limit that holds a job back. */
public enum WaitReason {
  THRESHOLD,
  TARGET,
  BATCH_LIMIT,
  BACKEND
}
