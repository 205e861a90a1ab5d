package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The image's own layers. They are built on an empty base, so no registry is contacted. */
class ImageIT {
  @TempDir static Path root;
  private static JsonNode image;
  @TempDir Path home;

  @BeforeAll
  static void buildAndUnpack() throws IOException {
    Path archive = root.resolve("image.tar");
    run(
        "mvn",
        "--batch-mode",
        "--file=" + Path.of("pom.xml").toAbsolutePath(),
        "jib:buildTar",
        "-Djib.from.image=scratch",
        "-Djib.disableUpdateChecks=true",
        "-Djib.outputPaths.tar=" + archive);
    run("tar", "-xf", archive.toString());
    for (JsonNode layer : read("manifest.json").at("/0/Layers")) {
      run("tar", "-xzf", layer.asString());
    }
    image = read("config.json").get("config");

    Path classPath = root.resolve("app/jib-classpath-file");
    Files.writeString(classPath, underRoot(Files.readString(classPath)));
  }

  @Test
  void itHasTheUserPortAndTagThatTheChartExpects() throws IOException {
    Manifests release = new Helm(home).render("");
    JsonNode security = release.pod().at("/spec/securityContext");

    assertThat(image.get("User").asString())
        .isEqualTo(security.get("runAsUser") + ":" + security.get("runAsGroup"))
        .doesNotStartWith("0:");
    assertThat(image.get("ExposedPorts").propertyNames())
        .containsExactly(release.container().findValue("containerPort") + "/tcp");
    assertThat(read("manifest.json").at("/0/RepoTags/0"))
        .isEqualTo(release.container().get("image"));
  }

  @Test
  void itsEntryPointRunsAQueryWithTheChartsArgumentsAndStopsCleanly() {
    Manifests release = new Helm(home).render("auth: {enabled: false}");

    try (SluiceJar sluice = SluiceJar.start(new Pod(release, home).command(entryPoint()))) {
      await().atMost(Child.PATIENCE).until(() -> sluice.api().get("/readyz").status() == 200);

      String query = "{'query': 'SELECT 6 * 7', 'useLegacySql': false, 'timeoutMs': 60000}";
      JsonNode answer = sluice.api().post("/bigquery/v2/projects/alpha/queries", query).ok();
      assertThat(answer.at("/rows/0/f/0/v").asString()).isEqualTo("42");
      assertThat(sluice.child().terminate()).isZero();
    }
  }

  private static List<String> entryPoint() {
    List<String> words = new ArrayList<>();
    image.get("Entrypoint").forEach(word -> words.add(underRoot(word.asString())));
    words.set(0, Path.of(System.getProperty("java.home"), "bin", words.get(0)).toString());
    return words;
  }

  private static String underRoot(String paths) {
    return paths.replace("/app/", root + "/app/");
  }

  private static JsonNode read(String name) throws IOException {
    return Manifests.YAML.readTree(root.resolve(name).toFile());
  }

  private static void run(String program, String... arguments) {
    ProcessBuilder command = new ProcessBuilder(Programs.require(program).toString());
    command.command().addAll(List.of(arguments));
    Tool.run(command.directory(root.toFile())).ok();
  }
}
