package io.sluice.engine;

import io.sluice.model.RegionalProject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An active project in one location. Its queue limits span all the pools where it waits. */
final class Tenant {
  final RegionalProject id;
  final Counts pending = new Counts();

  /** One for each pool that it has used lately; nearly always just one. */
  final List<ProjectQueue> queues = new ArrayList<>(1);

  /** The one of them that its last job went to, which spares a look at the list. */
  @Nullable ProjectQueue latest;

  /** As last looked up; the catalogue may have changed since. */
  @Nullable Route route;

  Tenant(RegionalProject id) {
    this.id = id;
  }

  @Nullable ProjectQueue queueIn(Pool pool) {
    if (latest != null && latest.pool == pool) {
      return latest;
    }
    for (ProjectQueue queue : queues) {
      if (queue.pool == pool) {
        return queue;
      }
    }
    return null;
  }
}
