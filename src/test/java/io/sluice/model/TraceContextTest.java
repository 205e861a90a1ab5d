package io.sluice.model;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceContextTest {
  private static final String IDS = "0123456789abcdeffedcba9876543210-00000000000000ff";
  private static final TraceContext PARSED =
      new TraceContext(0x0123456789abcdefL, 0xfedcba9876543210L, 255, (byte) 1);

  @ParameterizedTest
  @ValueSource(
      strings = {"00-" + IDS + "-01", "01-" + IDS + "-01", "cc-" + IDS + "-01-more-fields"})
  void readsThisVersionAndLaterOnes(String header) {
    assertThat(TraceContext.parse(header)).isEqualTo(PARSED);
  }

  @ParameterizedTest
  @NullAndEmptySource
  @ValueSource(
      strings = {
        "ff-" + IDS + "-01",
        "00-" + IDS + "-01-more",
        "00-" + IDS + "-01-",
        "cc-" + IDS + "-01more",
        "00-" + IDS + "-1",
        "00-" + IDS + "-0A",
        "00-00000000000000000000000000000000-00000000000000ff-01",
        "00-0123456789abcdeffedcba9876543210-0000000000000000-01"
      })
  void ignoresAMalformedHeader(String header) {
    assertThat(TraceContext.parse(header)).isNull();
  }

  @Property(seed = "1", tries = 200)
  void readsWhatItWrites(
      @ForAll long high, @ForAll long low, @ForAll long span, @ForAll byte flags) {
    Assume.that((high | low) != 0 && span != 0);
    TraceContext context = new TraceContext(high, low, span, flags);

    assertThat(TraceContext.parse(context.traceparent())).isEqualTo(context);
  }
}
