package io.sluice.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Refusal;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These only read variables: nothing is started, and nothing sent. */
class OtlpSettingsTest {
  private static final String ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";
  private static final String URL = "http://127.0.0.1:4318";

  @Test
  void itIsOffWithoutAnEndpointWhateverElseIsSet() {
    assertThat(OtlpSettings.from(Map.of())).isEmpty();
    assertThat(OtlpSettings.from(Map.of(ENDPOINT, " "))).isEmpty();
    assertThat(
            OtlpSettings.from(
                Map.of("OTEL_METRICS_EXPORTER", "otlp", "OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")))
        .isEmpty();
    assertThat(OtlpSettings.from(Map.of(ENDPOINT, URL, "OTEL_SDK_DISABLED", "TRUE"))).isEmpty();
  }

  @Test
  void aSignalWithoutAnEndpointIsNotSent() {
    OtlpSettings settings =
        OtlpSettings.from(Map.of("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", URL + "/v1/traces"))
            .orElseThrow();

    assertThat(settings.exports("traces")).isTrue();
    assertThat(settings.exports("metrics")).isFalse();
  }

  @Test
  void keywordsMayHaveAnyCaseAndValuesAStrayLineEnd() {
    Map<String, String> typed =
        Map.of(ENDPOINT, URL + "\r\n", "OTEL_EXPORTER_OTLP_PROTOCOL", "HTTP/Protobuf");

    assertThat(OtlpSettings.from(typed))
        .isPresent()
        .isEqualTo(OtlpSettings.from(Map.of(ENDPOINT, URL)));
  }

  @Test
  void aHostWithAnUnderscoreIsRefusedSinceTheJdkCannotSendToIt() {
    assertThatThrownBy(
            () -> OtlpSettings.from(Map.of(ENDPOINT, "http://otel_collector.invalid:4318")))
        .hasMessageContaining("underscore");
  }

  @ParameterizedTest
  @CsvSource({
    "OTEL_EXPORTER_OTLP_ENDPOINT, 127.0.0.1:4318",
    "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT, http://127.0.0.1:99999",
    "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, http://127.0.0.1/?token=secret",
    "OTEL_EXPORTER_OTLP_PROTOCOL, grpc",
    "OTEL_EXPORTER_OTLP_COMPRESSION, zip",
    "OTEL_EXPORTER_OTLP_HEADERS, Authorization: Bearer secret",
    "OTEL_EXPORTER_OTLP_HEADERS, key=secret%",
    "OTEL_EXPORTER_OTLP_CERTIFICATE, missing.pem",
    "OTEL_EXPORTER_OTLP_TIMEOUT, soon",
    "OTEL_METRIC_EXPORT_INTERVAL, 0",
    "OTEL_BSP_MAX_QUEUE_SIZE, -1",
    "OTEL_METRICS_EXPORTER, prometheus",
    "OTEL_RESOURCE_ATTRIBUTES, team",
    "OTEL_TRACES_SAMPLER, sometimes",
    "OTEL_TRACES_SAMPLER_ARG, 10"
  })
  void aBadValueIsRefusedByNameAndNoSecretIsRepeated(String variable, String value) {
    Map<String, String> environment = new HashMap<>(Map.of(ENDPOINT, URL));
    environment.put(variable, value);

    assertThatThrownBy(() -> OtlpSettings.from(environment))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("Invalid " + variable)
        .hasMessageNotContaining("secret");
  }
}
