package io.sluice.stats;

import io.sluice.model.PoolStatus;
import java.util.Arrays;
import java.util.Set;

/** A sum for each constant of an enum. Those in a snapshot are copies that never change. */
public final class Totals<E extends Enum<E>> {
  private final long[] sums;

  Totals(Class<E> type) {
    this(new long[type.getEnumConstants().length]);
  }

  private Totals(long[] sums) {
    this.sums = sums;
  }

  public long get(E key) {
    return sums[index(key)];
  }

  void add(E key, long amount) {
    sums[index(key)] += amount;
  }

  /** A copy in which the other sums are unknown. */
  Totals<E> knownOnlyFor(Set<E> keys) {
    long[] known = new long[sums.length];
    Arrays.fill(known, PoolStatus.UNKNOWN);
    keys.forEach(key -> known[index(key)] = get(key));
    return new Totals<>(known);
  }

  Totals<E> copy() {
    return new Totals<>(sums.clone());
  }

  @SuppressWarnings("EnumOrdinal") // The index never leaves this object.
  private int index(E key) {
    return key.ordinal();
  }
}
