package io.sluice.http;

import io.sluice.model.Principal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one request holds of the server's long polls and memory, until it is released. */
final class Allowance {
  // These come with the connection, so that ordinary requests are never refused for memory.
  private static final int FREE_REQUEST_BYTES = 4 * 1024;
  private static final int FREE_ANSWER_BYTES = 64 * 1024;

  /** What all requests draw on. */
  record Supply(Quota polls, Quota pollsPassedOn, Quota memory) {
    static Supply of(HttpLimits limits) {
      long bytes = limits.bufferedBytes();
      return new Supply(
          new Quota("long polls", limits.polls(), limits.pollsOfOne()),
          new Quota(
              "long polls through one standby",
              HttpLimits.onStandby(limits.polls()),
              HttpLimits.onStandby(limits.pollsOfOne())),
          new Quota("bytes of large requests and answers in progress", bytes, bytes / 2));
    }
  }

  private final String party;
  private final int headBytes;
  private final Quota.Claim poll;
  private final Quota.Claim pollPassedOn;
  private final Quota.Claim memory;

  Allowance(Supply supply, Principal caller, @Nullable String project, int headBytes) {
    this.headBytes = headBytes;
    List<String> holders = new ArrayList<>(2);
    if (!caller.equals(Principal.ANONYMOUS)) {
      holders.add("principal " + caller.name());
    }
    if (project != null) {
      holders.add("project " + project);
    }
    party = holders.isEmpty() ? "anonymous" : holders.get(0);
    poll = supply.polls.open(holders);
    pollPassedOn = supply.pollsPassedOn.open(holders);
    // A body is read before its permission is checked, so it must not count against the project
    // that a principal merely names.
    memory = supply.memory.open(List.of(party));
  }

  /** Whose request it is: the principal's or, without authentication, the project's. */
  String party() {
    return party;
  }

  void requirePoll(boolean passedOn) {
    (passedOn ? pollPassedOn : poll).require(1);
  }

  void requireForBody(long bytes) {
    memory.require(headBytes + bytes - FREE_REQUEST_BYTES);
  }

  boolean holdsMemory() {
    return memory.size() > 0;
  }

  /** An answer that is about as large as its request is never refused. */
  void requireForAnswer(long bytes) {
    endPoll();
    memory.require(bytes - FREE_ANSWER_BYTES);
  }

  void release() {
    endPoll();
    memory.resize(0);
  }

  private void endPoll() {
    poll.resize(0);
    pollPassedOn.resize(0);
  }
}
