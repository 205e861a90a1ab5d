package io.sluice.backend;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.ConcurrencyLimit.Episode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each query that the engine has started really runs, and what its end means for the
 * limit. A query that ran out of shared memory runs again, before newcomers, with at most half as
 * many neighbours. Its failure lowers the limit only once a retry has shown that the neighbours
 * were the cause. Confined to one thread; reads no clock.
 *
 * @param <Q> a query
 */
final class RetryGate<Q> {
  private static final class Place<Q> {
    final Q query;
    // Every shortage during any of its tries, all of which it may turn out to have caused.
    final Set<Episode> witnessed = new HashSet<>();
    int peakRunning;
    @Nullable Episode episode;
    @Nullable Episode failedIn;

    Place(Q query) {
      this.query = query;
    }

    /** The most queries that may run while it does, itself included. */
    int room() {
      return failedIn == null ? Integer.MAX_VALUE : failedIn.roomForRetry();
    }
  }

  private final ConcurrencyLimit limit;
  private final Map<Q, Place<Q>> places = new HashMap<>();
  private final Set<Place<Q>> running = new HashSet<>();
  private final Deque<Place<Q>> retries = new ArrayDeque<>();
  private final Deque<Place<Q>> newcomers = new ArrayDeque<>();

  RetryGate(int maxConcurrency) {
    limit = new ConcurrencyLimit(maxConcurrency);
  }

  int limit() {
    return limit.value();
  }

  void arrive(Q query) {
    Place<Q> place = new Place<>(query);
    places.put(query, place);
    newcomers.add(place);
  }

  /** The queries to begin now. Call it after every other change. */
  List<Q> admit() {
    List<Q> admitted = new ArrayList<>();
    int room = limit.value();
    for (Place<Q> place : running) {
      room = Math.min(room, place.room());
    }
    while (!line().isEmpty() && running.size() < Math.min(room, line().element().room())) {
      Place<Q> next = line().remove();
      room = Math.min(room, next.room());
      running.add(next);
      admitted.add(next.query);
    }
    running.forEach(place -> place.peakRunning = Math.max(place.peakRunning, running.size()));
    return admitted;
  }

  private Deque<Place<Q>> line() {
    return retries.isEmpty() ? newcomers : retries;
  }

  /** Takes out a query that is waiting; false if it is running or has ended. */
  boolean withdraw(Q query) {
    Place<Q> place = places.get(query);
    return (retries.remove(place) || newcomers.remove(place)) && places.remove(query, place);
  }

  void succeeded(Q query) {
    Place<Q> place = leave(query);
    if (place.failedIn == null) {
      limit.completed(place.peakRunning);
    } else {
      limit.crowded(place.failedIn);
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
    Episode episode = episodeOf(place);
    // It was not alone, even if its neighbours have left by the time its failure is known.
    episode.failedAt(Math.max(2, running.size()));
    if (!repeatable) {
      leave(query);
      limit.crowded(episode);
      return false;
    }
    running.remove(place);
    place.failedIn = episode;
    place.episode = null;
    place.peakRunning = 0;
    retries.add(place);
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
