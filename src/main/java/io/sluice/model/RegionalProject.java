package io.sluice.model;

/** A project in one location: the scope of queue limits, queue timeouts and assignments. */
public record RegionalProject(ProjectId project, Location location) {
  @Override
  public String toString() {
    return project + ":" + location;
  }
}
