package io.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.faults.KeptFolder;
import org.junit.jupiter.api.Test;

class MigrationsTest {
  @Test
  void everyFormatHasAKeptFolder() {
    for (int format = 1; format <= Migrations.FORMAT; format++) {
      assertThat(new KeptFolder(format).archive())
          .as("write it with: mvn -Pfaults verify -Dit.test=KeepFolder")
          .exists();
    }
  }
}
