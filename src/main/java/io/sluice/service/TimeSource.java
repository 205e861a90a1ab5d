package io.sluice.service;

/** The machine's two clocks. */
public interface TimeSource {
  TimeSource SYSTEM =
      new TimeSource() {
        @Override
        public long wallMillis() {
          return System.currentTimeMillis();
        }

        @Override
        public long monotonicMillis() {
          return Math.floorDiv(System.nanoTime(), 1_000_000L);
        }
      };

  /** The time of day, which may be set to anything at any moment. */
  long wallMillis();

  /** Time passed since some moment, which only ever advances. */
  long monotonicMillis();
}
