package io.sluice.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Refusal;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "0, PT0S",
    "500ms, PT0.5S",
    "90s, PT90S",
    "1h30m, PT90M",
    "1h 30m, PT90M",
    "1.5h, PT90M",
    "30D, P30D",
    "2 w, P14D"
  })
  void readsDurations(String text, Duration expected) {
    assertThat(Quantities.duration(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "30", "-5s", "1,5h", "3M", "3mo", "soon", "5s x", "999999999999999999d"})
  void refusesDurationsThatAreAmbiguousOrAbsurd(String text) {
    assertThatThrownBy(() -> Quantities.duration(text))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("Invalid duration \"" + text + "\"");
  }

  @ParameterizedTest
  @CsvSource({
    "123, 123",
    "10GB, 10000000000",
    "10 gb, 10000000000",
    "1.5M, 1500000",
    "2GiB, 2147483648",
    "1Ki, 1024"
  })
  void readsSizes(String text, long expected) {
    assertThat(Quantities.bytes(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GB", "-1GB", "1,5GB", "10XB", "999999999999TB"})
  void refusesOtherSizes(String text) {
    assertThatThrownBy(() -> Quantities.bytes(text))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("Invalid size");
  }
}
