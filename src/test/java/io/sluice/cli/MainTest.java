package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int execute(String line) {
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(line.isEmpty() ? new String[0] : line.split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "serve ", "demo ", "run "})
  void eachCommandHasHelp(String command) {
    assertThat(execute(command + "--help")).isZero();
    assertThat(out.toString()).startsWith("Usage: sluice " + command);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                       | serve
          srve                                     | Did you mean: sluice serve
          serve --confg x                          | --config
          serve --listen 127.0.0.1:99999           | 99999
          serve --ephemeral --data x               | not both
          serve --data=                            | The path is empty
          run -- true                              | --project
          run --project p                          | COMMAND
          run --project P_ -- true                 | Invalid project id
          run --project p --job-id a/b -- true     | Invalid job id
          run --project p --label novalue -- true  | KEY=VALUE
          run --project p --max-wait 10 -- true    | a number and a unit
          run --project p --ttl 1s -- true         | between 2s and 24h
          run --project p --server host:1 -- true  | Invalid server
          run --project p --bach -- true           | --batch
          """)
  void aUsageErrorExitsWithTwoAndNamesItsCause(String line, String cause) {
    assertThat(execute(line)).isEqualTo(2);
    assertThat(err.toString()).startsWith("sluice: ").contains(cause).doesNotContain("Exception");
    assertThat(out.toString()).isEmpty();
  }
}
