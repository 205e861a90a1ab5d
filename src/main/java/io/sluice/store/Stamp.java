package io.sluice.store;

/** Numbers the rows that one commit appends, so that a reader can ask for all after a commit. */
final class Stamp {
  private static final long ROWS_PER_COMMIT = 1_000_000;

  final long commitNumber;
  private long rows;

  Stamp(long commitNumber) {
    this.commitNumber = commitNumber;
  }

  long nextPosition() {
    if (rows == ROWS_PER_COMMIT) {
      throw new IllegalStateException("A commit holds at most a million rows");
    }
    return commitNumber * ROWS_PER_COMMIT + rows++;
  }
}
