package io.sluice.stats;

import static java.util.Objects.requireNonNull;

import io.sluice.model.PerPriority;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.PoolStatus.ProjectShare;
import io.sluice.model.QueueAllowance;
import io.sluice.model.QueueState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Joins the queues' present state to the series that it is exported in, for one snapshot. */
final class Census {
  private static final PerPriority<Double> EMPTY = new PerPriority<>(0.0, 0.0);

  private final Roster roster;
  private final QueueState state;
  private final List<TrackedProject> namedProjects;
  private final Map<PoolSeries, PoolReading> pools = new LinkedHashMap<>();
  private final Map<ProjectSeries, PerPriority<Double>> worstFoldedFill = new HashMap<>();

  Census(Roster roster, QueueState state) {
    this.roster = roster;
    this.state = state;
    List<PoolStatus> statuses = state.pools();
    statuses.forEach(this::nameCrowdedQueues);
    namedProjects = roster.projectNames.named();

    roster.reservations().forEach(pool -> begin(pool.series, pool.id));
    roster.poolNames.named().forEach(pool -> begin(pool.series, pool.id));
    roster.poolNames.others().forEach(series -> begin(series, null));
    statuses.forEach(this::count);
    for (TrackedProject project : namedProjects) {
      project.stays.forEach(stay -> reading(stay.pool).keep(project.series.name));
    }
  }

  List<Snapshot.Pool> pools(long slotsPerJob) {
    return pools.values().stream().map(pool -> pool.finish(state, slotsPerJob)).toList();
  }

  List<Snapshot.Project> projects() {
    List<Snapshot.Project> projects = new ArrayList<>();
    for (TrackedProject project : namedProjects) {
      PerPriority<QueueAllowance> queues = state.allowance(project.owner);
      projects.add(read(project.series, PerPriority.of(p -> queues.get(p).fill()), queues));
    }
    for (ProjectSeries other : roster.projectNames.others()) {
      projects.add(read(other, worstFoldedFill.getOrDefault(other, EMPTY), null));
    }
    return Collections.unmodifiableList(projects);
  }

  List<Snapshot.Region> regions() {
    Map<String, Integer> folded = new TreeMap<>();
    pools.keySet().forEach(series -> folded.put(series.region, 0));
    roster.projectNames.others().forEach(series -> folded.put(series.region, series.members));
    return folded.entrySet().stream()
        .map(region -> new Snapshot.Region(region.getKey(), region.getValue()))
        .toList();
  }

  private void nameCrowdedQueues(PoolStatus status) {
    if (isCrowded(status.load())) {
      for (ProjectShare share : status.projects()) {
        if (isCrowded(share.load())) {
          roster.crowded(roster.stay(share.project(), status.id(), state.now()), state.now());
        }
      }
    }
  }

  private static boolean isCrowded(PerPriority<PoolStatus.Load> load) {
    return Math.max(load.interactive().queueFill(), load.batch().queueFill()) > Roster.CROWDED_FILL;
  }

  private void begin(PoolSeries series, @Nullable PoolId id) {
    pools.put(series, new PoolReading(series, id));
  }

  private void count(PoolStatus status) {
    TrackedPool pool = roster.find(status.id());
    if (pool == null) {
      return; // It is idle, and we have forgotten it a little sooner than the engine.
    }
    PoolReading reading = reading(pool);
    reading.add(status);
    for (ProjectShare share : status.projects()) {
      ProjectSeries project =
          requireNonNull(roster.find(share.project(), status.id().location())).series;
      reading.add(project.name, share);
      if (project.isOther()) {
        PerPriority<Double> worst = worstFoldedFill.getOrDefault(project, EMPTY);
        worstFoldedFill.put(
            project, PerPriority.of(p -> Math.max(worst.get(p), share.load().get(p).queueFill())));
      }
    }
  }

  private PoolReading reading(TrackedPool pool) {
    return requireNonNull(pools.get(pool.series));
  }

  private static Snapshot.Project read(
      ProjectSeries series,
      PerPriority<Double> fill,
      @Nullable PerPriority<QueueAllowance> queues) {
    return new Snapshot.Project(
        series.region, series.name, series.since, fill, series.rejected.copy(), queues);
  }
}
