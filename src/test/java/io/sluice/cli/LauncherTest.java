package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The {@code sluice} script, in a checkout whose Maven and Java only record how they were called.
 */
class LauncherTest {
  @TempDir Path home;
  private Path checkout;
  private Path source;

  @BeforeEach
  void checkOut() throws IOException {
    home = home.toRealPath();
    checkout = home.resolve("check out");
    source =
        Files.createFile(Files.createDirectories(checkout.resolve("src/main")).resolve("A.java"));
    Files.createFile(checkout.resolve("pom.xml"));
    Files.copy(Path.of("sluice"), checkout.resolve("sluice"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createDirectory(home.resolve("bin"));
    Files.createSymbolicLink(home.resolve("bin/sluice"), Path.of("../check out/sluice"));
    program(
        "mvn",
        "echo built >>builds; echo noise; echo half >target/sluice.jar; sleep 0.3; echo whole >target/sluice.jar");
    program("java", "printf '%s|' \"$$\" \"$PWD\" \"$@\"; cat \"$JAR\"");
  }

  private void program(String name, String script) throws IOException {
    Path file = Files.writeString(home.resolve("bin").resolve(name), "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private Path jar() {
    return checkout.resolve("target/sluice.jar");
  }

  private Child launch() {
    ProcessBuilder builder =
        new ProcessBuilder(home.resolve("bin/sluice").toString(), "two words", "*");
    builder.environment().put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                home.toString(),
                "JAVA_OPTS",
                "-Xmx1g -Da=b",
                "JAR",
                jar().toString()));
    return Child.start(builder.directory(home.toFile()));
  }

  private static String outputOf(Child child, int status) {
    try (child) {
      assertThat(child.awaitExit()).as(child.output()).isEqualTo(status);
      return child.output();
    }
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds"));
  }

  @Test
  void itBuildsOnceAndThenBecomesJavaInTheCallersFolder() {
    assertThat(outputOf(launch(), 0)).startsWith("sluice: Building").doesNotContain("noise");

    Child again = launch();

    assertThat(outputOf(again, 0))
        .isEqualTo(
            "%s|%s|-Xmx1g|-Da=b|-jar|%s|two words|*|whole\n", again.process().pid(), home, jar());
  }

  @Test
  void eachJarIsRehearsedOnceWithoutTheCallersVariables() throws IOException {
    program(
        "java",
        """
        case $1 in
          -XX:ArchiveClassesAtExit=*) echo "opts=$JAVA_OPTS" >>rehearsals; echo classes >"${1#*=}" ;;
          *) printf '%s|' "$@" ;;
        esac\
        """);
    outputOf(launch(), 0);

    assertThat(outputOf(launch(), 0)).contains("|-XX:SharedArchiveFile=" + jar() + ".jsa|-Xmx1g|");
    assertThat(checkout.resolve("rehearsals")).hasContent("opts=");

    Files.delete(source);
    outputOf(launch(), 0);

    assertThat(checkout.resolve("rehearsals")).hasContent("opts=\nopts=");
  }

  @Test
  void aChangedOrRemovedSourceMakesTheJarStale() throws IOException {
    outputOf(launch(), 0);
    Files.setLastModifiedTime(
        source, FileTime.from(Files.getLastModifiedTime(jar()).toInstant().plusMillis(1)));
    outputOf(launch(), 0);
    Files.delete(source);
    outputOf(launch(), 0);

    assertThat(builds()).hasSize(3);
  }

  @Test
  void severalAtOnceShareOneBuildAndNoneSeesHalfAJar() throws IOException {
    List<Child> launches = Stream.generate(this::launch).limit(4).toList();

    assertThat(launches).allSatisfy(child -> assertThat(outputOf(child, 0)).endsWith("whole\n"));
    assertThat(builds()).hasSize(1);
  }

  @Test
  void whatAKilledBuildLeftIsReplaced() throws IOException {
    Child dead = launch();
    outputOf(dead, 0);
    Files.writeString(jar(), "half");
    Files.createSymbolicLink(
        checkout.resolve("target/launcher.lock"), Path.of(Long.toString(dead.process().pid())));

    assertThat(outputOf(launch(), 0)).endsWith("whole\n");
  }

  @Test
  void aFailedBuildShowsItsOutputAndLeavesNoJar() throws IOException {
    program("mvn", "echo half >target/sluice.jar; echo cannot compile; exit 1");

    assertThat(outputOf(launch(), 1)).contains("cannot compile").endsWith("The build failed.\n");
    assertThat(jar()).doesNotExist();
  }
}
