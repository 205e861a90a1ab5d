package io.sluice.http.pools;

import static java.util.Comparator.comparing;

import io.sluice.http.leases.JobJson;
import io.sluice.http.wire.JsonWriter;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.ReservationId;

/** A pool as {@code /api/v1/pools} shows it. What a watch cannot know is left out. */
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
          integer(inner, "capacity", pool.slots().capacity());
          integer(inner, "allocated", pool.slots().allocated());
        });
    out.objects(
        "projects",
        pool.projects().stream().sorted(comparing(PoolStatus.ProjectShare::project)).toList(),
        PoolJson::writeShare);
  }

  private static void writeLimits(JsonWriter out, PoolStatus.Limits limits) {
    integer(out, "own", limits.own());
    integer(out, "borrowed", limits.borrowed());
    integer(out, "idle", limits.idle());
    integer(out, "threshold", limits.threshold());
    integer(out, "target", limits.target());
    integer(out, "limit", limits.limit());
    integer(out, "interactivePeak", limits.interactivePeak());
    if (PoolStatus.isKnown(limits.batchLimit())) {
      out.integer("headroom", limits.limit() - limits.batchLimit());
    }
    integer(out, "batchLimit", limits.batchLimit());
  }

  private static void writeShare(JsonWriter out, PoolStatus.ProjectShare share) {
    out.text("project", share.project().id());
    number(out, "fairShareSlots", share.fairShareSlots());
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
    number(out, "timeoutUsed", load.timeoutUsed());
    out.number("queueFill", load.queueFill());
  }

  private static void writeCounts(JsonWriter out, PoolStatus.Load load) {
    out.integer("running", load.running());
    out.integer("pending", load.pending());
  }

  private static void integer(JsonWriter out, String name, long value) {
    if (PoolStatus.isKnown((double) value)) {
      out.integer(name, value);
    }
  }

  private static void number(JsonWriter out, String name, double value) {
    if (PoolStatus.isKnown(value)) {
      out.number(name, value);
    }
  }
}
