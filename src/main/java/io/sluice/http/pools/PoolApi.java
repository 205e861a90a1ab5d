package io.sluice.http.pools;

import static java.util.Comparator.comparing;

import io.sluice.http.leases.JobJson;
import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Paging;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.Route;
import io.sluice.model.JobView;
import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.service.Admission;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Lists the pools, and the jobs of one. */
public final class PoolApi {
  static final Comparator<PoolStatus> BY_NAME =
      comparing((PoolStatus pool) -> pool.id().label())
          .thenComparing(pool -> pool.id().location())
          .thenComparing(PoolStatus::deleted);

  private final Admission admission;
  private final Location defaultLocation;

  public PoolApi(Admission admission, Location defaultLocation) {
    this.admission = admission;
    this.defaultLocation = defaultLocation;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/api/v1/pools", this::pools),
        Route.get("/api/v1/pools/{pool}/jobs", this::jobs));
  }

  private Answer<List<PoolStatus>> pools(Request request) {
    Optional<Location> location = location(request);
    return Answer.large(
        admission.pools(request.caller()),
        all -> {
          List<PoolStatus> shown =
              all.stream().filter(pool -> isIn(location, pool.id())).sorted(BY_NAME).toList();
          return Reply.json(out -> out.objects("pools", shown, PoolJson::write));
        });
  }

  private Answer<List<JobView>> jobs(Request request) {
    Paging page = Paging.of(request.query());
    return Answer.large(
        admission.poolJobs(request.caller(), pool(request), page.afterNumber(), page.size() + 1),
        jobs ->
            page.reply(
                "jobs", jobs, job -> Long.toString(job.status().job().sequence()), JobJson::write));
  }

  private PoolId pool(Request request) {
    String name = request.variable("pool");
    Optional<Location> location = location(request);
    PoolId pool =
        ReservationId.isLabel(name)
            ? ReservationId.parse(name)
            : new PoolId.OnDemand(new ProjectId(name), location.orElse(defaultLocation));
    if (!isIn(location, pool)) {
      throw Refusal.notFound("Reservation %s in location %s".formatted(pool, location.get()));
    }
    return pool;
  }

  static Optional<Location> location(Request request) {
    return request.query().text("location").map(Location::new);
  }

  static boolean isIn(Optional<Location> location, PoolId pool) {
    return location.map(pool.location()::equals).orElse(true);
  }
}
