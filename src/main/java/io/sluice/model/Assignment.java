package io.sluice.model;

/** Sends the jobs of a project, a folder or the organization to a reservation. */
public record Assignment(AssignmentId id, Resource assignee, JobType jobType) {
  /** BigQuery's job types. All are stored, but every job here is a {@code QUERY}. */
  public enum JobType {
    PIPELINE,
    QUERY,
    ML_EXTERNAL,
    BACKGROUND,
    CONTINUOUS,
    BACKGROUND_CHANGE_DATA_CAPTURE,
    BACKGROUND_COLUMN_METADATA_INDEX,
    BACKGROUND_SEARCH_INDEX_REFRESH,
    AUTOMATIC_MATERIALIZED_VIEW_REFRESH
  }
}
