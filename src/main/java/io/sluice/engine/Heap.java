package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A priority queue from which any item can be removed, by the handle that adding it gave.
 *
 * <p>A {@code TreeSet} does the same, but visits a node and an item at each level, and those cache
 * misses were half of the engine's time. Here an item has a numeric key, kept in an array, and is
 * itself looked at only when two keys are equal.
 */
final class Heap<T> {
  private static final int CHILDREN = 4;

  private final Comparator<T> tieBreak;
  private final List<@Nullable T> itemByHandle = new ArrayList<>(1);

  // By position. Past the size, handles holds those that are free to be used again.
  private long[] keys = new long[1];
  private int[] handles = new int[1];
  private int[] positionByHandle = new int[1];
  private int size;

  Heap(Comparator<T> tieBreak) {
    this.tieBreak = tieBreak;
  }

  boolean isEmpty() {
    return size == 0;
  }

  T first() {
    return item(handles[0]);
  }

  long firstKey() {
    return keys[0];
  }

  int add(T item, long key) {
    if (size == itemByHandle.size()) {
      addHandle();
    }
    int handle = handles[size];
    itemByHandle.set(handle, item);
    settle(size++, key, handle);
    return handle;
  }

  void remove(int handle) {
    int position = positionByHandle[handle];
    if (position < --size) {
      settle(position, keys[size], handles[size]);
    }
    handles[size] = handle;
    itemByHandle.set(handle, null);
  }

  private void addHandle() {
    if (size == keys.length) {
      int capacity = size + size / 2 + 1;
      keys = Arrays.copyOf(keys, capacity);
      handles = Arrays.copyOf(handles, capacity);
      positionByHandle = Arrays.copyOf(positionByHandle, capacity);
    }
    handles[size] = size;
    itemByHandle.add(null);
  }

  /** Fills the hole at a position with an entry, after moving the hole up or down to suit it. */
  private void settle(int hole, long key, int handle) {
    while (hole > 0 && precedes(key, handle, (hole - 1) / CHILDREN)) {
      hole = fill(hole, (hole - 1) / CHILDREN);
    }
    while (hole * CHILDREN + 1 < size) {
      int child = firstChild(hole);
      if (precedes(key, handle, child)) {
        break;
      }
      hole = fill(hole, child);
    }
    put(hole, key, handle);
  }

  private int firstChild(int parent) {
    int first = parent * CHILDREN + 1;
    for (int child = first + 1, end = Math.min(first + CHILDREN, size); child < end; child++) {
      if (precedes(keys[child], handles[child], first)) {
        first = child;
      }
    }
    return first;
  }

  private boolean precedes(long key, int handle, int position) {
    return key != keys[position]
        ? key < keys[position]
        : tieBreak.compare(item(handle), item(handles[position])) < 0;
  }

  /** Returns the new hole. */
  private int fill(int hole, int from) {
    put(hole, keys[from], handles[from]);
    return from;
  }

  private void put(int position, long key, int handle) {
    keys[position] = key;
    handles[position] = handle;
    positionByHandle[handle] = position;
  }

  private T item(int handle) {
    return requireNonNull(itemByHandle.get(handle));
  }
}
