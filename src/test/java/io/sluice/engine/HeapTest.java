package io.sluice.engine;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapTest {
  private record Item(long key, int tie) {}

  @ParameterizedTest
  @ValueSource(ints = {3, 100, 1_000_000})
  void itsFirstIsAlwaysThatOfASortedSet(int distinctKeys) {
    Random random = new Random(distinctKeys);
    Heap<Item> heap = new Heap<>(comparingInt(Item::tie));
    TreeMap<Item, Integer> handles =
        new TreeMap<>(comparingLong(Item::key).thenComparingInt(Item::tie));
    for (int step = 0; step < 20_000; step++) {
      boolean growing = step % 5_000 < 2_500;
      Item item = new Item(random.nextInt(distinctKeys), random.nextInt());
      if (handles.isEmpty() || random.nextInt(10) < (growing ? 7 : 3)) {
        handles.put(item, heap.add(item, item.key));
      } else {
        Item victim = random.nextBoolean() ? null : handles.ceilingKey(item);
        heap.remove(handles.remove(victim == null ? handles.firstKey() : victim));
      }
      assertThat(heap.isEmpty() ? null : heap.first())
          .isEqualTo(handles.isEmpty() ? null : handles.firstKey());
    }
  }
}
