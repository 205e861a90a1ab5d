package io.sluice.http.pools;

import static java.util.Comparator.comparing;

import io.sluice.access.Access;
import io.sluice.http.wire.Answer;
import io.sluice.http.wire.JsonWriter;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.Route;
import io.sluice.model.Location;
import io.sluice.watch.Watch;
import io.sluice.watch.WatchedPool;
import java.util.List;
import java.util.Optional;

/** Lists the pools that a watch sees. */
public record WatchedPoolApi(Watch watch, Access access) {
  public List<Route> routes() {
    return List.of(Route.get("/api/v1/pools", this::pools));
  }

  private Answer<List<WatchedPool>> pools(Request request) {
    Optional<Location> location = PoolApi.location(request);
    return Answer.large(
        watch.pools(),
        all -> {
          List<WatchedPool> shown =
              all.stream()
                  .filter(pool -> PoolApi.isIn(location, pool.status().id()))
                  .filter(pool -> access.showsPool(request.caller(), pool.status().id()))
                  .sorted(comparing(WatchedPool::status, PoolApi.BY_NAME))
                  .toList();
          return Reply.json(out -> out.objects("pools", shown, WatchedPoolApi::write));
        });
  }

  private static void write(JsonWriter out, WatchedPool pool) {
    PoolJson.write(out, pool.status());
    out.flag("complete", pool.complete());
  }
}
