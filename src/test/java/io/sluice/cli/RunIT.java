package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code sluice run} against a service that stays up. */
class RunIT {
  private static final Pattern READY = Pattern.compile("ready ?(\\d*)\\R");
  private static final Pattern WAITING = Pattern.compile("waits at position");

  @TempDir static Path home;
  private static OnePlace service;

  @BeforeAll
  static void serve() {
    service = new OnePlace(home);
  }

  @AfterEach
  void clear() {
    service.clear();
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void threeCommandsRunOneAfterAnotherAndReturnTheirStatuses() {
    service.occupy("gate");
    List<Child> runs = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      Child run =
          service.run(
              "turn" + i,
              "echo +%1$d >>order; sleep 0.2; echo -%1$d >>order; exit %1$d".formatted(i));
      run.awaitOutput(
          Pattern.compile("position " + (i + 1) + ": reservation admin:US.one is at its target"));
      runs.add(run);
    }

    service.post("gate", "finish");

    assertThat(runs).map(Child::awaitExit).containsExactly(0, 1, 2);
    assertThat(home.resolve("order")).hasContent("+0\n-0\n+1\n-1\n+2\n-2\n");
    assertThat(service.fate("turn0")).isEqualTo("succeeded");
    assertThat(service.lease("turn2").at("/error/message").asString()).contains("status 2");
  }

  @Test
  void theCommandHasTheStreamsToItselfAndItsOptionsReachTheLease() throws Exception {
    Path in = Files.writeString(home.resolve("in"), "from stdin\n");
    Path out = home.resolve("out");
    service.occupy("before-streams");
    Process run =
        service
            .command(
                "--project alpha --job-id streams --batch --location us --label a=b",
                "sh",
                "-c",
                "cat; echo \"$@\" $SLUICE_LEASE",
                "sh",
                "@in",
                "--help",
                "--")
            .redirectInput(in.toFile())
            .redirectOutput(out.toFile())
            .start();
    try {
      assertThat(run.errorReader().readLine()).contains("waits at position 1");
      service.post("before-streams", "finish");

      assertThat(run.waitFor(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      assertThat(out).hasContent("from stdin\n@in --help -- alpha:streams\n");
      assertThat(service.lease("streams").path("priority").asString()).isEqualTo("BATCH");
    } finally {
      run.destroyForcibly();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void argumentsKeepTheirBytesInALocaleThatCannotSpellThem() {
    ProcessBuilder command = service.command("--project alpha", "printf", "[%s]", "");
    command
        .command()
        .addAll(
            0, List.of("sh", "-c", "exec \"$@\" \"$(printf 'caf\\303\\251')'s \\$HOME\"", "sh"));
    command.environment().put("LC_ALL", "C");
    Child run = service.start(command);

    assertThat(run.awaitExit()).isZero();
    assertThat(run.output()).isEqualTo("[][caf\u00e9's $HOME]");
  }

  @ParameterizedTest
  @CsvSource({"no-such-program, 127, No such file", "./sluice.yaml, 126, Permission denied"})
  void aCommandThatCannotStartFailsAsInAShell(String program, int status, String cause) {
    Child run = service.start(service.command("--project alpha --job-id e" + status, program));

    assertThat(run.awaitExit()).isEqualTo(status);
    assertThat(run.output()).contains(program, cause).hasLineCount(1);
    assertThat(service.fate("e" + status)).isEqualTo("failed");
  }

  @ParameterizedTest
  @CsvSource({"denied, ADMISSION_DENIED", "hasty, time"})
  void aRefusalOrATimeoutGives75(String project, String cause) {
    service.occupy("before-" + project);
    Child run = service.start(service.command("--project " + project, "touch", project));

    assertThat(run.awaitExit()).isEqualTo(75);
    assertThat(run.output()).contains(cause);
    assertThat(home.resolve(project)).doesNotExist();
  }

  @Test
  void maxWaitGivesUpThePlace() {
    service.occupy("before-max-wait");
    Child run =
        service.start(
            service.command("--project alpha --job-id max-wait --max-wait 500ms", "true"));

    assertThat(run.awaitExit()).isEqualTo(75);
    assertThat(service.fate("max-wait")).isEqualTo("stopped");
  }

  @Test
  void somebodyElsesJobIsLeftAlone() {
    service.occupy("theirs");

    assertThat(service.run("theirs", "true").awaitExit()).isEqualTo(75);
    assertThat(service.fate("theirs")).isEqualTo("RUNNING");
  }

  @Test
  void aNestedRunPassesStraightThrough() {
    String[] inner =
        service.command("--project alpha", "sh", "-c", "exit 7").command().toArray(String[]::new);

    assertThat(service.start(service.command("--project alpha", inner)).awaitExit()).isEqualTo(7);
  }

  @Test
  void aSignalWhileWaitingGivesUpThePlace() {
    service.occupy("before-signal");
    Child run = service.run("signalled", "true");
    run.awaitOutput(WAITING);

    assertThat(run.terminate()).isEqualTo(75);
    assertThat(service.fate("signalled")).isEqualTo("stopped");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM", "HUP"})
  void aSignalIsPassedOnAsItself(String signal) {
    Child run =
        startInItsOwnGroup(
            "sh", "-c", "trap 'exit 42' " + signal + "; echo ready; while :; do sleep 0.1; done");

    send(signal, run.process().pid());

    assertThat(run.awaitExit()).isEqualTo(42);
  }

  /** As a terminal's Ctrl-C is. Signals are handled in order, so the SIGHUP ends the count. */
  @ParameterizedTest
  @ValueSource(strings = {"", "setpgrp;"})
  void aSignalToTheWholeGroupArrivesOnceEvenIfTheCommandLeftTheGroup(String prelude) {
    assumeTrue(prelude.isEmpty() || Files.exists(Path.of("/proc/self/stat")));
    Child run =
        startInItsOwnGroup(
            "perl",
            "-e",
            prelude
                + "$|=1; $SIG{INT}=sub{$n++; print qq(got\\n)}; $SIG{HUP}=sub{$end=1}; print qq(ready\\n); sleep 1 until $end; exit $n");

    send("INT", -run.process().pid());
    run.awaitOutput(Pattern.compile("got"));
    send("HUP", run.process().pid());

    assertThat(run.awaitExit()).isEqualTo(1);
  }

  @Test
  void whatASignalledCommandLeavesBehindIsStoppedToo() {
    Child run = service.run("leaver", "sleep 600 & echo ready $!; wait");
    long sleeper = Long.parseLong(run.awaitOutput(READY).group(1));

    assertThat(run.terminate()).isEqualTo(143);
    awaitGone(sleeper);
  }

  @Test
  void cancellingAWaitingJobGives75() {
    service.occupy("before-cancel");
    Child run = service.run("unwanted", "true");
    run.awaitOutput(WAITING);

    service.post("unwanted", "cancel");

    assertThat(run.awaitExit()).isEqualTo(75);
  }

  @Test
  void cancellingARunningJobStopsItsCommandAndDescendantsAndIsNeverASuccess() {
    Child run = service.run("cancelled", "trap 'exit 0' TERM; sleep 600 & echo ready $!; wait");
    long sleeper = Long.parseLong(run.awaitOutput(READY).group(1));

    service.post("cancelled", "cancel");

    assertThat(run.awaitExit()).isEqualTo(143);
    assertThat(run.output()).contains("cancelled. Stopping the command.");
    assertThat(service.fate("cancelled")).isEqualTo("stopped");
    awaitGone(sleeper);
  }

  @Test
  void aCommandThatIgnoresTheLossOfItsLeaseIsKilled() {
    Child run =
        service.start(
            service.command(
                "--project alpha --job-id deaf --ttl 8s",
                "sh",
                "-c",
                "trap '' TERM; sleep 600 & echo ready $!; wait"));
    long sleeper = Long.parseLong(run.awaitOutput(READY).group(1));

    service.post("deaf", "finish");

    assertThat(run.awaitExit()).isEqualTo(137);
    awaitGone(sleeper);
  }

  @Test
  void killingRunItselfEndsTheCommandAndItsDescendants() {
    Child run = service.run("orphan", "(sleep 600 & echo ready $!; wait) & wait");
    long sleeper = Long.parseLong(run.awaitOutput(READY).group(1));
    await().atMost(Child.PATIENCE).until(() -> run.process().children().count() == 2);

    run.process().destroyForcibly();

    awaitGone(sleeper);
  }

  /** Also undoes what a shell does to a background build, which is to ignore SIGINT. */
  private static Child startInItsOwnGroup(String... command) {
    ProcessBuilder builder = service.command("--project alpha", command);
    String perl = Programs.require("perl").toString();
    builder
        .command()
        .addAll(0, List.of(perl, "-e", "setpgrp; $SIG{INT}=$SIG{HUP}='DEFAULT'; exec @ARGV"));
    Child run = service.start(builder);
    run.awaitOutput(READY);
    await().atMost(Child.PATIENCE).until(() -> run.process().children().count() == 2);
    return run;
  }

  private static void send(String signal, long target) {
    try (Child kill = Child.start("sh", "-c", "kill -s " + signal + " -- " + target)) {
      assertThat(kill.awaitExit()).as(kill.output()).isZero();
    }
  }

  /** A zombie has no command line. */
  private static void awaitGone(long pid) {
    await()
        .atMost(Child.PATIENCE)
        .until(() -> ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty());
  }
}
