package io.sluice.stats;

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

  Totals<E> copy() {
    return new Totals<>(sums.clone());
  }

  @SuppressWarnings("EnumOrdinal") // The index never leaves this object.
  private int index(E key) {
    return key.ordinal();
  }
}
