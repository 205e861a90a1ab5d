package io.sluice.stats;

import io.sluice.model.RegionalProject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Decides which members have a series of their own. The first to come get the ordinary names and
 * keep them while they are in use. Behind those stands a reserve for crowded queues, since an alert
 * must say whose queue it is about. All others share their region's {@code _other}.
 */
final class Names<S extends Series, M extends Member<S>> {
  /** Clients may invent regions, so these are bounded too. BigQuery has about 50. */
  static final int MOST_FOLDED_REGIONS = 64;

  interface SeriesFactory<S> {
    S create(String region, String name, long since);
  }

  private final int ordinaryNames;
  private final int reserveNames;
  private final SeriesFactory<S> factory;

  private final Set<M> ordinary = new LinkedHashSet<>();
  private final Map<M, Long> lastCrowded = new LinkedHashMap<>();
  private final Set<M> folded = new LinkedHashSet<>();
  private final Map<String, S> others = new TreeMap<>();

  Names(int ordinaryNames, int reserveNames, SeriesFactory<S> factory) {
    this.ordinaryNames = ordinaryNames;
    this.reserveNames = reserveNames;
    this.factory = factory;
  }

  /** Makes a member with the series that it is to start in. */
  M add(RegionalProject owner, long now, Function<S, M> newMember) {
    boolean named = ordinary.size() < ordinaryNames;
    M member = newMember.apply(named ? own(owner, now) : other(owner, now));
    (named ? ordinary : folded).add(member);
    return member;
  }

  void remove(M member, long now) {
    member.leave(now);
    ordinary.remove(member);
    lastCrowded.remove(member);
    folded.remove(member);
  }

  /** The member's queue is crowded now, so it gets or keeps a name from the reserve. */
  void crowded(M member, long now) {
    if (lastCrowded.size() < reserveNames && folded.remove(member)) {
      member.moveTo(own(member.owner, now), now);
      lastCrowded.put(member, now);
    } else {
      lastCrowded.replace(member, now);
    }
  }

  /** Hands out freed names, takes back those of calm queues, and drops each unused remainder. */
  void review(long now, Predicate<RegionalProject> isCrowded) {
    promote(lastCrowded.keySet(), now);
    promote(folded, now);
    for (var holders = lastCrowded.entrySet().iterator(); holders.hasNext(); ) {
      Map.Entry<M, Long> holder = holders.next();
      M member = holder.getKey();
      if (now - holder.getValue() < Series.LINGER_MS) {
        continue;
      }
      if (isCrowded.test(member.owner)) {
        holder.setValue(now);
      } else {
        holders.remove();
        member.moveTo(other(member.owner, now), now);
        folded.add(member);
      }
    }
    others.values().removeIf(s -> s.members == 0 && now - s.activeAt >= Series.LINGER_MS);
  }

  List<M> named() {
    List<M> named = new ArrayList<>(ordinary);
    named.addAll(lastCrowded.keySet());
    return named;
  }

  /** The longest folded first. */
  Set<M> folded() {
    return folded;
  }

  Collection<S> others() {
    return others.values();
  }

  private void promote(Set<M> waiting, long now) {
    for (Iterator<M> next = waiting.iterator();
        ordinary.size() < ordinaryNames && next.hasNext(); ) {
      M member = next.next();
      next.remove();
      ordinary.add(member);
      if (member.series.isOther()) {
        member.moveTo(own(member.owner, now), now);
      }
    }
  }

  private S own(RegionalProject owner, long now) {
    return factory.create(owner.location().name(), owner.project().id(), now);
  }

  private S other(RegionalProject owner, long now) {
    String region = owner.location().name();
    boolean fits = others.size() < MOST_FOLDED_REGIONS || others.containsKey(region);
    return others.computeIfAbsent(
        fits ? region : Snapshot.OTHER, key -> factory.create(key, Snapshot.OTHER, now));
  }
}
