package io.sluice.client;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An idle shell beside the command, in this process's group, which does two things that a JVM
 * cannot.
 *
 * <ul>
 *   <li>It tells a signal for the whole group, such as a terminal's Ctrl-C, from one for this
 *       process alone: only the first kills it too.
 *   <li>It ends the command and its descendants if this process is killed, which closes its input.
 *       They would otherwise run on in a place that nobody renews.
 * </ul>
 */
final class Sentinel {
  private static final long DEATH_MS = 100;
  private static final String END_TREE_AT_END_OF_INPUT =
      """
      read -r _ || kill "$1" $(ps -A -o pid= -o ppid= | awk -v root="$1" '
        { parent[$1] = $2 }
        END {
          for (pid in parent) {
            for (up = parent[pid]; up != root && up > 1 && (up in parent); up = parent[up]) {}
            if (up == root) print pid
          }
        }')
      """;

  private final long commandPid;
  private @Nullable Process shell;

  Sentinel(long commandPid) {
    this.commandPid = commandPid;
    this.shell = post(commandPid);
  }

  private static @Nullable Process post(long commandPid) {
    try {
      return Shell.script(END_TREE_AT_END_OF_INPUT, Long.toString(commandPid)).start();
    } catch (IOException noShell) {
      return null;
    }
  }

  boolean commandAlsoGot(Signal signal) throws InterruptedException {
    if (shell == null || !shell.waitFor(DEATH_MS, TimeUnit.MILLISECONDS)) {
      return false;
    }
    boolean wentToGroup = shell.exitValue() == signal.exitStatus();
    shell = post(commandPid);
    return wentToGroup && ProcStat.sharesOurGroup(commandPid);
  }

  void dismiss() {
    if (shell != null) {
      // Through the handle, since Process would also close the input that the shell reads.
      shell.toHandle().destroyForcibly();
    }
  }
}
