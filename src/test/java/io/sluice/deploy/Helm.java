package io.sluice.deploy;

import java.nio.file.Path;

/**
 * Helm, with its caches and settings in a folder of the test's.
 *
 * <pre>{@code
 * Manifests release = new Helm(home).render("{mode: watch, watch: {projects: [alpha]}}");
 * try (SluiceJar sluice = SluiceJar.start(new Pod(release, home).command())) {
 *   String token = release.token("scrape-token");
 * }
 * }</pre>
 */
public record Helm(Path home) {
  static final Path CHART = Path.of("helm/sluice").toAbsolutePath();
  static final String RELEASE = "queue";
  static final String NAMESPACE = "data";

  /** What the chart makes of these values, which are YAML. */
  public Manifests render(String values) {
    return render(CHART, values);
  }

  Manifests render(Path chart, String values) {
    return Manifests.parse(template(chart, values).ok());
  }

  /** Why the chart refuses these values. */
  String refusal(String values) {
    return template(CHART, values).failure();
  }

  /** The option that passes these values. */
  String values(String yaml) {
    return "--values=" + Tool.write(home.resolve("values.yaml"), yaml);
  }

  Tool.Result run(String... arguments) {
    return Tool.run(Tool.command("helm", home, arguments));
  }

  private Tool.Result template(Path chart, String values) {
    return run("template", RELEASE, chart.toString(), "--namespace=" + NAMESPACE, values(values));
  }
}
