package io.sluice.engine;

import static io.sluice.engine.NaiveState.in;
import static io.sluice.engine.NaiveState.is;
import static io.sluice.engine.NaiveState.ofProject;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import io.sluice.engine.NaiveState.Member;
import io.sluice.model.Edition;
import io.sluice.model.JobKind;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Placement;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus.Limits;
import io.sluice.model.Priority;
import io.sluice.model.Reservation;
import io.sluice.model.WaitReason;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The threshold formula and the order of starts, as docs/admission.md words them. */
record NaiveRules(NaiveState state) {
  static final long PEAK_WINDOW_MS = Duration.ofMinutes(5).toMillis();

  Limits limits(Placement pool) {
    int own = own(pool);
    int borrowed = borrowed(pool);
    int idle = state.reservation(pool).map(this::idle).orElse(0);
    int threshold = own + borrowed + idle;
    int target =
        state.reservation(pool).map(r -> (int) r.settings().targetJobConcurrency()).orElse(0);
    int limit = target == 0 ? threshold : Math.min(threshold, target);
    int peak = peak(pool);
    int headroom = Math.min(Math.max(peak, (int) Math.ceil(limit / 5.0)), 3 * limit / 4);
    return new Limits(own, borrowed, idle, threshold, target, limit, peak, limit - headroom);
  }

  long ownSlots(Placement pool) {
    if (pool.pool() instanceof PoolId.OnDemand) {
      return state.settings.onDemandSlots();
    }
    return state
        .reservation(pool)
        .map(r -> r.settings().slotCapacity() + r.settings().autoscaleMaxSlots())
        .orElse(0L);
  }

  private int own(Placement pool) {
    return ownSlots(pool) == 0 ? 0 : Math.max(1, places(ownSlots(pool)));
  }

  private int places(long slots) {
    return (int) (slots / state.settings.slotsPerJob());
  }

  private int borrowed(Placement pool) {
    return Math.max(0, state.running(pool) - own(pool));
  }

  private int idle(Reservation self) {
    if (self.settings().ignoreIdleSlots() || self.settings().edition() == Edition.STANDARD) {
      return 0;
    }
    int idle = 0;
    long unheld = state.settings.committedSlots();
    for (Reservation other : state.catalog.reservations(self.id().admin())) {
      unheld -= other.settings().slotCapacity();
      if (sameGroup(self.placement(), other.placement())) {
        idle -= borrowed(other.placement());
        if (!other.equals(self)) {
          idle +=
              Math.max(
                  0, places(other.settings().slotCapacity()) - state.running(other.placement()));
        }
      }
    }
    if (self.settings().edition() == Edition.ENTERPRISE) {
      idle += places(Math.max(0, unheld));
    }
    return Math.max(0, idle);
  }

  private boolean sameGroup(Placement one, Placement other) {
    Function<Reservation, List<Object>> group =
        r -> List.of(r.id().admin(), r.settings().edition());
    return state
            .reservation(one)
            .filter(r -> r.settings().edition() != Edition.STANDARD)
            .isPresent()
        && state.reservation(one).map(group).equals(state.reservation(other).map(group));
  }

  private int peak(Placement pool) {
    return state.demands.stream()
        .filter(past -> past.until() + PEAK_WINDOW_MS > state.now && past.pool().equals(pool))
        .map(NaiveState.Demand::jobs)
        .reduce(state.count(in(pool).and(is(Priority.INTERACTIVE))), Math::max);
  }

  /** The limit that would hold such a job back; empty if it could start. */
  Optional<WaitReason> obstacle(JobStatus job) {
    Placement pool = job.placement();
    Limits limits = limits(pool);
    if (state.running(pool) >= limits.limit()) {
      boolean byTarget = limits.target() != 0 && limits.target() <= limits.threshold();
      return Optional.of(byTarget ? WaitReason.TARGET : WaitReason.THRESHOLD);
    }
    if (job.job().priority() == Priority.BATCH
        && state.count(is(JobState.RUNNING).and(is(Priority.BATCH)).and(in(pool)))
            >= limits.batchLimit()) {
      return Optional.of(WaitReason.BATCH_LIMIT);
    }
    if (job.job().kind() == JobKind.QUERY && state.runningQueries() >= state.backendLimit) {
      return Optional.of(WaitReason.BACKEND);
    }
    return Optional.empty();
  }

  /** The jobs that may start next. Groups share only the backend, so leases go in any order. */
  List<JobStatus> mayStartNext() {
    List<Placement> pools = eligible().map(JobStatus::placement).distinct().toList();
    Stream<JobStatus> leases =
        pools.stream()
            .filter(pool -> pools.stream().noneMatch(other -> hasBetterClaim(other, pool)))
            .map(this::head)
            .filter(is(JobKind.LEASE));
    Optional<JobStatus> forBackend =
        eligible()
            .filter(is(JobKind.QUERY))
            .map(JobStatus::placement)
            .filter(pool -> !takesScarceIdlePlaceFromBetterClaim(pool))
            .min(Comparator.comparingDouble(this::queriesPerSlot).thenComparing(byTurn()))
            .map(this::head);
    return Stream.concat(leases, forBackend.stream()).toList();
  }

  private Stream<JobStatus> eligible() {
    return state.jobs(is(JobState.PENDING)).stream().filter(job -> obstacle(job).isEmpty());
  }

  private JobStatus head(Placement pool) {
    return eligible()
        .filter(in(pool))
        .min(
            comparingInt((JobStatus job) ->
                    state.count(
                        is(JobState.RUNNING).and(in(pool)).and(ofProject(job.job().project()))))
                .thenComparingLong(job -> state.lastStart(Member.of(job)::equals))
                .thenComparingLong(job -> state.arrivals.get(Member.of(job)))
                .thenComparingLong(job -> job.job().sequence()))
        .orElseThrow();
  }

  /** An owner's query has no claim to the backend's last place: its own place will keep. */
  private boolean takesScarceIdlePlaceFromBetterClaim(Placement pool) {
    int free = state.backendLimit - state.runningQueries();
    return needsIdlePlace(pool)
        && limits(pool).idle() <= free
        && eligible()
            .filter(is(JobKind.LEASE).or(job -> free > 1 || needsIdlePlace(job.placement())))
            .anyMatch(job -> hasBetterClaim(job.placement(), pool));
  }

  private boolean hasBetterClaim(Placement one, Placement other) {
    return sameGroup(one, other)
        && comparing(this::needsIdlePlace)
                .thenComparingInt(this::borrowed)
                .thenComparing(byTurn())
                .compare(one, other)
            < 0;
  }

  private boolean needsIdlePlace(Placement pool) {
    return state.running(pool) >= own(pool);
  }

  private double queriesPerSlot(Placement pool) {
    return (double) state.count(is(JobState.RUNNING).and(is(JobKind.QUERY)).and(in(pool)))
        / Math.max(1, ownSlots(pool));
  }

  private Comparator<Placement> byTurn() {
    return comparingLong((Placement pool) -> state.lastStart(member -> member.pool().equals(pool)))
        .thenComparingInt(state.pools::indexOf);
  }
}
