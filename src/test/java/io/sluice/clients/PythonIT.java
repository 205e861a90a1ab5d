package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Google's Python library, against the jar. */
class PythonIT extends LibraryContract {
  private Path python;

  @Override
  void requireLibrary() {
    python = Sandbox.installed("python/bin/python");
  }

  @Override
  Outcome query(Call call, String project, String sql) {
    JsonNode outcome = run("query.py", call.lowerCase(), project, sql).json();
    return new ObjectMapper().convertValue(outcome, Outcome.class);
  }

  @Test
  void parametersComeBackAsTheyWent() {
    assertThat(run("round_trip.py").ok()).isEqualToIgnoringNewLines("All came back.");
  }

  @Test
  void jobsAreDryRunListedAndCancelled() {
    sluice.occupy("managed");

    assertThat(run("manage.py").ok().lines())
        .containsExactly(
            "dry run: SELECT [('n', 'INTEGER')]",
            "pending: [('mine', 'BATCH', {'team': 'a'}, None)]",
            "all: ['SELECT 1', '']",
            "again: Conflict",
            "cancelled: DONE stopped",
            "load: BadRequest");
  }

  private Sandbox.Exit run(String script, String... arguments) {
    Sandbox sandbox = new Sandbox(sluice.url(), home);
    sandbox.copy("connect.py");
    List<String> command = new ArrayList<>(List.of(python.toString(), "-W", "ignore"));
    command.add(sandbox.copy(script).toString());
    command.addAll(List.of(arguments));
    return Sandbox.Exit.of(sandbox.start(command, Map.of("SLUICE_URL", sluice.url().toString())));
  }
}
