package io.sluice.http.pools;

import static java.util.Comparator.comparing;

import io.sluice.http.leases.JobJson;
import io.sluice.http.wire.JsonWriter;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.ReservationId;

/** A pool as {@code /api/v1/pools} shows it. */
final class PoolJson {
  private PoolJson() {}

  static void write(JsonWriter out, PoolStatus pool) {
    PoolId id = pool.id();
    out.text("pool", id.label());
    out.text("project", id.project().id());
    out.text("location", id.location().name());
    if (id instanceof ReservationId) {
      out.text("reservationId", id.label());
    }
    if (pool.deleted()) {
      out.flag("deleted", true);
    }
    writeLoads(out, pool.load());
    out.texts("waitReasons", pool.waitReasons().stream().sorted().map(JobJson::word).toList());
    out.object("limits", inner -> writeLimits(inner, pool.limits()));
    out.object(
        "slots",
        inner -> {
          inner.integer("capacity", pool.slots().capacity());
          inner.integer("allocated", pool.slots().allocated());
        });
    out.objects(
        "projects",
        pool.projects().stream().sorted(comparing(PoolStatus.ProjectShare::project)).toList(),
        PoolJson::writeShare);
  }

  private static void writeLimits(JsonWriter out, PoolStatus.Limits limits) {
    out.integer("own", limits.own());
    out.integer("borrowed", limits.borrowed());
    out.integer("idle", limits.idle());
    out.integer("threshold", limits.threshold());
    out.integer("target", limits.target());
    out.integer("limit", limits.limit());
    out.integer("interactivePeak", limits.interactivePeak());
    out.integer("headroom", limits.limit() - limits.batchLimit());
    out.integer("batchLimit", limits.batchLimit());
  }

  private static void writeShare(JsonWriter out, PoolStatus.ProjectShare share) {
    out.text("project", share.project().id());
    out.number("fairShareSlots", share.fairShareSlots());
    writeLoads(out, share.load());
  }

  private static void writeLoads(JsonWriter out, PerPriority<PoolStatus.Load> load) {
    writeCounts(out, load.interactive().plus(load.batch()));
    out.object("interactive", inner -> writeLoad(inner, load.interactive()));
    out.object("batch", inner -> writeLoad(inner, load.batch()));
  }

  private static void writeLoad(JsonWriter out, PoolStatus.Load load) {
    writeCounts(out, load);
    out.integer("oldestWaitMs", load.oldestWaitMs());
    out.number("timeoutUsed", load.timeoutUsed());
    out.number("queueFill", load.queueFill());
  }

  private static void writeCounts(JsonWriter out, PoolStatus.Load load) {
    out.integer("running", load.running());
    out.integer("pending", load.pending());
  }
}
