package io.sluice.store;

import io.sluice.model.GeneratedIds;
import io.sluice.model.JobKey;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * The number under which a finished job is indexed. It is far smaller than the id, and generated
 * ids get ascending ones, so that their index grows only at its end. Two jobs may share a key.
 *
 * <p>Stored rows depend on this function: it can change only with a migration.
 */
final class IdKeys {
  private static final int HASH_BITS = 19;

  private IdKeys() {}

  static long of(JobKey key) {
    OptionalLong time = GeneratedIds.timeOf(key.id());
    if (time.isPresent()) {
      return (time.getAsLong() << HASH_BITS) | (key.id().hashCode() & ((1 << HASH_BITS) - 1));
    }
    // Negative, which keeps these scattered keys off the pages of the ascending ones.
    byte[] name = (key.project().id() + "/" + key.id()).getBytes(StandardCharsets.UTF_8);
    return UUID.nameUUIDFromBytes(name).getMostSignificantBits() | Long.MIN_VALUE;
  }
}
