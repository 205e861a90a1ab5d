package io.sluice.model;

/** A table's name in full. */
public record TableId(ProjectId project, String dataset, String table) {
  public TableId {
    Checks.storable("dataset id", dataset, 1024);
    Checks.storable("table id", table, 1024);
  }
}
