package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class LoggingTest {
  @Test
  void aRecordIsOneLineWhateverItsText() {
    LogRecord record = new LogRecord(Level.SEVERE, "job a\nINFO forged");
    record.setInstant(Instant.parse("2026-01-02T03:04:05.678901Z"));
    record.setLoggerName("io.sluice.store");
    record.setThrown(new IOException("disk\r\nfull"));

    assertThat(new Logging(false).format(record).lines())
        .containsExactly(
            "2026-01-02T03:04:05.678Z ERROR io.sluice.store: job a INFO forged: java.io.IOException: disk full");
  }
}
