package io.sluice.telemetry;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The standard {@code OTEL_*} variables, checked, as the properties that the SDK reads. It uses no
 * class of the SDK, so a service that exports nothing never loads it.
 */
record OtlpSettings(Map<String, String> properties) {
  private record Rule(Pattern variables, Predicate<String> accepts, String advice) {
    Rule(String variables, Predicate<String> accepts, String advice) {
      this(Pattern.compile("OTEL_(?:" + variables + ")"), accepts, advice);
    }
  }

  private static final String EXPORTER = "EXPORTER_OTLP_(?:METRICS_|TRACES_)?";
  private static final List<String> SIGNALS = List.of("metrics", "traces");

  // The SDK's own messages often omit the variable, or quote a secret.
  private static final List<Rule> RULES =
      List.of(
          new Rule(
              EXPORTER + "ENDPOINT",
              OtlpSettings::isUrl,
              "use a URL such as http://localhost:4318, with no query and no underscore in the host"),
          new Rule(
              EXPORTER + "PROTOCOL",
              form("http/protobuf"),
              "only http/protobuf is supported, which a collector serves on port 4318"),
          new Rule(EXPORTER + "COMPRESSION", form("gzip|none"), "use gzip or none"),
          new Rule(
              EXPORTER + "HEADERS|RESOURCE_ATTRIBUTES",
              OtlpSettings::isPairs,
              "use key=value pairs, separated by commas and percent-encoded"),
          new Rule(
              EXPORTER + "(?:CERTIFICATE|CLIENT_CERTIFICATE|CLIENT_KEY)",
              OtlpSettings::isPemFile,
              "name a readable PEM file"),
          new Rule(
              EXPORTER + "TIMEOUT|METRIC_EXPORT_INTERVAL|BSP_SCHEDULE_DELAY|BSP_EXPORT_TIMEOUT",
              form("0*[1-9]\\d{0,8} ?(ms|s|m|h)?"),
              "use a positive number of milliseconds"),
          new Rule(
              "BSP_MAX_QUEUE_SIZE|BSP_MAX_EXPORT_BATCH_SIZE",
              form("[1-9]\\d{0,5}|1000000"),
              "use a number between 1 and 1000000"),
          new Rule("(?:METRICS|TRACES)_EXPORTER", form("otlp|none"), "use otlp or none"),
          new Rule(
              "TRACES_SAMPLER",
              form("(parentbased_)?(always_on|always_off|traceidratio)"),
              "use always_on, always_off or traceidratio, optionally after parentbased_"),
          new Rule(
              "TRACES_SAMPLER_ARG",
              form("0?\\.\\d+(e-\\d+)?|0|1(\\.0*)?|\\de-\\d+"),
              "use a ratio between 0 and 1"));

  /** Empty unless an endpoint is set, in which case a bad value is refused by name. */
  static Optional<OtlpSettings> from(Map<String, String> environment) {
    Map<String, String> properties = new TreeMap<>();
    environment.forEach((variable, value) -> {
      if (variable.startsWith("OTEL_") && !value.isBlank()) {
        properties.put(variable.toLowerCase(Locale.ROOT).replace('_', '.'), value.strip());
      }
    });
    for (String signal : SIGNALS) {
      // Left alone, the SDK would send a signal that has no endpoint to localhost.
      if (!properties.containsKey("otel.exporter.otlp.endpoint")
          && !properties.containsKey("otel.exporter.otlp." + signal + ".endpoint")) {
        properties.put("otel." + signal + ".exporter", "none");
      }
    }
    properties.replaceAll(
        (name, value) -> isKeyword(name) ? value.toLowerCase(Locale.ROOT) : value);
    OtlpSettings settings = new OtlpSettings(properties);
    if (Boolean.parseBoolean(properties.get("otel.sdk.disabled"))
        || SIGNALS.stream().noneMatch(settings::exports)) {
      return Optional.empty();
    }
    properties.forEach(OtlpSettings::check);
    properties.putIfAbsent("otel.exporter.otlp.protocol", "http/protobuf");
    properties.putIfAbsent("otel.bsp.max.queue.size", "16384");
    // Neither is used, whatever a cluster sets for all its pods.
    properties.put("otel.logs.exporter", "none");
    properties.put("otel.propagators", "none");
    return Optional.of(settings);
  }

  /** The signal is {@code metrics} or {@code traces}. */
  boolean exports(String signal) {
    return !"none".equals(properties.get("otel." + signal + ".exporter"));
  }

  static String variableOf(String property) {
    return property.toUpperCase(Locale.ROOT).replace('.', '_');
  }

  private static boolean isKeyword(String property) {
    return property.matches(".*\\.(protocol|compression|exporter|sampler)");
  }

  private static void check(String property, String value) {
    String variable = variableOf(property);
    for (Rule rule : RULES) {
      if (rule.variables.matcher(variable).matches() && !rule.accepts.test(value)) {
        boolean mayBeSecret = variable.matches(".*_(HEADERS|ENDPOINT|KEY)");
        throw Refusal.invalid(
            "Invalid %s%s: %s."
                .formatted(variable, mayBeSecret ? "" : " " + Refusal.quote(value), rule.advice));
      }
    }
  }

  private static Predicate<String> form(String regex) {
    return Pattern.compile(regex).asMatchPredicate();
  }

  private static boolean isPairs(String text) {
    return Stream.of(text.split(",", -1))
        .filter(pair -> !pair.isBlank())
        .allMatch(form("\\s*[^=\\s]+\\s*=(?!.*%(?!\\p{XDigit}{2}))\\P{Cntrl}*"));
  }

  private static boolean isPemFile(String name) {
    Path file = Path.of(name);
    try {
      return Files.isRegularFile(file)
          && Files.readString(file, StandardCharsets.ISO_8859_1).contains("-----BEGIN ");
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean isUrl(String text) {
    try {
      URI url = new URI(text);
      return ("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
          && url.getHost() != null
          && url.getPort() <= 65_535
          && url.getQuery() == null
          && url.getFragment() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
