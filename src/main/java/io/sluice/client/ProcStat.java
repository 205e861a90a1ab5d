package io.sluice.client;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Linux tells of a process and the JDK does not. Elsewhere each answer is the usual case. */
final class ProcStat {
  private static final int STATE = 0;
  private static final int GROUP = 2;

  private ProcStat() {}

  /** The JDK counts a process as alive until it is reaped, which in a container may be never. */
  static boolean isZombie(long pid) {
    return field(pid, STATE).equals("Z");
  }

  static boolean sharesOurGroup(long pid) {
    return field(pid, GROUP).equals(field(ProcessHandle.current().pid(), GROUP));
  }

  private static String field(long pid, int afterName) {
    try {
      String stat =
          Files.readString(
              Path.of("/proc", Long.toString(pid), "stat"), StandardCharsets.ISO_8859_1);
      return stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[afterName];
    } catch (IOException unknown) {
      return "";
    }
  }
}
