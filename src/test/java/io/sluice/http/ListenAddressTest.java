package io.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListenAddressTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:9470, 127.0.0.1, 9470, true",
    "LocalHost:0, LocalHost, 0, true",
    "[::1]:65535, ::1, 65535, true",
    "0.0.0.0:80, 0.0.0.0, 80, false",
    "[::]:80, ::, 80, false",
    "127.example.com:80, 127.example.com, 80, false"
  })
  void readsAndPrintsHostAndPort(String text, String host, int port, boolean loopback) {
    ListenAddress address = ListenAddress.parse(text);

    assertThat(address).isEqualTo(new ListenAddress(host, port)).hasToString(text);
    assertThat(address.isLoopback()).isEqualTo(loopback);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "9470",
        ":9470",
        "localhost",
        "::1:80",
        "a:-1",
        "a:http",
        "http://a:80",
        "a:99999999999"
      })
  void refusesOtherTextWithAnExample(String text) {
    assertThatThrownBy(() -> ListenAddress.parse(text))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("HOST:PORT, such as");
  }

  @Test
  void refusesAPortThatDoesNotExist() {
    assertThatThrownBy(() -> ListenAddress.parse("localhost:65536"))
        .hasMessageContaining("port 65536");
  }
}
