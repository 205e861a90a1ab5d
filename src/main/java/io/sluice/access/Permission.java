package io.sluice.access;

/** The permissions that Sluice checks, under Google's names. */
public enum Permission {
  JOBS_CREATE("bigquery.jobs.create"),
  JOBS_GET("bigquery.jobs.get"),
  JOBS_LIST("bigquery.jobs.list"),
  JOBS_LIST_ALL("bigquery.jobs.listAll"),
  JOBS_UPDATE("bigquery.jobs.update"),
  RESERVATIONS_CREATE("bigquery.reservations.create"),
  RESERVATIONS_GET("bigquery.reservations.get"),
  RESERVATIONS_LIST("bigquery.reservations.list"),
  RESERVATIONS_UPDATE("bigquery.reservations.update"),
  RESERVATIONS_DELETE("bigquery.reservations.delete"),
  ASSIGNMENTS_CREATE("bigquery.reservationAssignments.create"),
  ASSIGNMENTS_LIST("bigquery.reservationAssignments.list"),
  ASSIGNMENTS_SEARCH("bigquery.reservationAssignments.search"),
  ASSIGNMENTS_DELETE("bigquery.reservationAssignments.delete"),
  CONFIG_GET("bigquery.config.get"),
  CONFIG_UPDATE("bigquery.config.update"),
  METRICS_READ("monitoring.timeSeries.list");

  private final String id;

  Permission(String id) {
    this.id = id;
  }

  public String id() {
    return id;
  }
}
