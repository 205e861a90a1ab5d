package io.sluice.http;

import io.sluice.model.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Something scarce, of which nobody may hold all. A holder is a principal or a project. Confined to
 * the event loop.
 */
final class Quota {
  private final String unit;
  private final long most;
  private final long mostOfOne;
  private final Map<String, Long> byHolder = new HashMap<>();
  private long used;

  Quota(String unit, long most, long mostOfOne) {
    this.unit = unit;
    this.most = most;
    this.mostOfOne = mostOfOne;
  }

  /** An empty claim, which counts against each of the holders. */
  Claim open(List<String> holders) {
    return new Claim(holders);
  }

  /** What one request holds. */
  final class Claim {
    private final List<String> holders;
    private long size;

    private Claim(List<String> holders) {
      this.holders = holders;
    }

    long size() {
      return size;
    }

    /**
     * Grows to that size, or refuses. A holder's only claim may exceed its share, and the last
     * claim the whole, or what is larger than these could never be had.
     */
    void require(long wanted) {
      if (wanted <= size) {
        return;
      }
      for (String holder : holders) {
        long others = byHolder.getOrDefault(holder, 0L) - size;
        if (others > 0 && others + wanted > mostOfOne) {
          throw exhausted(Refusal.quote(holder), mostOfOne);
        }
      }
      if (used - size >= most) {
        throw exhausted("the service", most);
      }
      resize(wanted);
    }

    void resize(long newSize) {
      long growth = newSize - size;
      if (growth != 0) {
        size = newSize;
        used += growth;
        for (String holder : holders) {
          byHolder.merge(holder, growth, (held, more) -> held + more == 0 ? null : held + more);
        }
      }
    }
  }

  private Refusal exhausted(String holder, long maximum) {
    return Refusal.overQuota(
        "%s may have at most %s %s at a time. Try again when some have ended."
            .formatted(holder, maximum, unit));
  }
}
