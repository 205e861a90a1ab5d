package io.sluice.model;

/** What jobs compete in: a reservation, or one on-demand project in one location. */
public sealed interface PoolId permits ReservationId, PoolId.OnDemand {
  /** The project that owns the pool: for a reservation, its admin project. */
  ProjectId project();

  Location location();

  /** The name in metrics and listings: {@code admin:US.prod}, or the on-demand project's id. */
  String label();

  record OnDemand(ProjectId project, Location location) implements PoolId {
    @Override
    public String label() {
      return project.id();
    }
  }
}
