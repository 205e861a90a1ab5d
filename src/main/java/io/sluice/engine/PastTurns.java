package io.sluice.engine;

import io.sluice.model.Placement;
import io.sluice.model.ProjectId;
import io.sluice.model.ReservationId;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The last turns of projects that went idle in a reservation. Without them, projects that pause
 * between long jobs would come back as newcomers, and could overtake a waiting project for ever.
 */
final class PastTurns {
  private static final int MOST = 50_000;

  private record Key(Placement placement, ProjectId project) {}

  private final Map<Key, Long> oldestFirst = new LinkedHashMap<>();

  void remember(ProjectQueue queue) {
    if (queue.pool.placement.pool() instanceof ReservationId) {
      oldestFirst.put(new Key(queue.pool.placement, queue.tenant.id.project()), queue.lastTurn);
      if (oldestFirst.size() > MOST) {
        oldestFirst.remove(oldestFirst.keySet().iterator().next());
      }
    }
  }

  long take(Pool pool, ProjectId project) {
    Long turn = oldestFirst.remove(new Key(pool.placement, project));
    return turn == null ? Pool.NO_TURN : turn;
  }
}
