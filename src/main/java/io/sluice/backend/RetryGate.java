package io.sluice.backend;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.ConcurrencyLimit.Episode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each query that the engine has started really runs, and what its end means for the
 * limit. A query that ran out of shared memory runs again, before newcomers, with at most half as
 * many neighbours. Its failure lowers the limit only once a retry has shown that the neighbours
 * were the cause. Confined to one thread; reads no clock.
 *
 * @param <Q> a query, compared by identity
 */
final class RetryGate<Q> {
  private static final int ANY_NUMBER = Integer.MAX_VALUE;

  private static final class Place<Q> {
    final Q query;
    final long order;
    // Every shortage during any of its tries, all of which it may turn out to have caused.
    final Set<Episode> witnessed = new HashSet<>();
    // The most queries that may run while it does, itself included.
    int room = ANY_NUMBER;
    int peakRunning;
    @Nullable Episode episode;
    @Nullable Shortage lastFailure;

    Place(Q query, long order) {
      this.query = query;
      this.order = order;
    }
  }

  private record Shortage(Episode episode, int running) {}

  private final ConcurrencyLimit limit;
  private final Map<Q, Place<Q>> places = new HashMap<>();
  private final Set<Place<Q>> running = new HashSet<>();

  // Least room first. The last query to fail knows best how few fit, and its room then bounds the
  // other retries; in order of arrival they would fail again at a half, a quarter and an eighth.
  private final TreeSet<Place<Q>> waiting =
      new TreeSet<>(
          Comparator.<Place<Q>>comparingInt(place -> place.room)
              .thenComparingLong(place -> place.order));

  private long arrivals;

  RetryGate(int maxConcurrency) {
    limit = new ConcurrencyLimit(maxConcurrency);
  }

  int limit() {
    return limit.value();
  }

  void arrive(Q query) {
    Place<Q> place = new Place<>(query, arrivals++);
    places.put(query, place);
    waiting.add(place);
  }

  /** The queries to begin now. Call it after every other change. */
  List<Q> admit() {
    List<Q> admitted = new ArrayList<>();
    int room = limit.value();
    for (Place<Q> place : running) {
      room = Math.min(room, place.room);
    }
    while (!waiting.isEmpty() && running.size() < Math.min(room, waiting.first().room)) {
      Place<Q> next = requireNonNull(waiting.pollFirst());
      room = Math.min(room, next.room);
      running.add(next);
      admitted.add(next.query);
    }
    running.forEach(place -> place.peakRunning = Math.max(place.peakRunning, running.size()));
    return admitted;
  }

  /** Takes out a query that is waiting; false if it is running or has ended. */
  boolean withdraw(Q query) {
    Place<Q> place = places.get(query);
    return place != null && waiting.remove(place) && places.remove(query, place);
  }

  void succeeded(Q query) {
    Place<Q> place = leave(query);
    if (place.lastFailure == null) {
      limit.completed(place.peakRunning);
    } else {
      limit.crowded(place.lastFailure.episode(), place.lastFailure.running());
    }
  }

  /** It was cancelled, or failed for a reason of its own. */
  void ended(Q query) {
    leave(query);
  }

  /**
   * A running query ran out of shared memory.
   *
   * @param repeatable it cannot have changed anything
   * @return whether it now waits to run again
   */
  boolean crowdedOut(Q query, boolean repeatable) {
    Place<Q> place = requireNonNull(places.get(query));
    if (place.peakRunning == 1) {
      leave(query).witnessed.forEach(limit::excuse);
      return false;
    }
    // It was not alone, even if its neighbours have left by the time its failure is known.
    Shortage shortage = new Shortage(episodeOf(place), Math.max(2, running.size()));
    if (!repeatable) {
      leave(query);
      limit.crowded(shortage.episode(), shortage.running());
      return false;
    }
    running.remove(place);
    place.room = 1 + (shortage.running() - 1) / 2;
    place.lastFailure = shortage;
    place.episode = null;
    place.peakRunning = 0;
    waiting.add(place);
    return true;
  }

  /** The first failure opens an episode, to which all the tries under way then belong. */
  private Episode episodeOf(Place<Q> failed) {
    Episode episode = failed.episode == null ? new Episode() : failed.episode;
    for (Place<Q> place : running) {
      place.witnessed.add(episode);
      if (place.episode == null) {
        place.episode = episode;
      }
    }
    return episode;
  }

  private Place<Q> leave(Q query) {
    Place<Q> place = requireNonNull(places.remove(query));
    running.remove(place);
    return place;
  }
}
