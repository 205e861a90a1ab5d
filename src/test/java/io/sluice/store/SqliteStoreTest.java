package io.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Refusal;
import io.sluice.testing.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteStoreTest extends StoreTest {
  @Override
  long storedBytes() throws IOException {
    return Files.size(data.resolve("sluice.db"));
  }

  @Test
  void theFileOfANewerVersionIsLeftAlone() throws Exception {
    store.close();
    rows("INSERT INTO formats VALUES (99) RETURNING format");
    byte[] before = Files.readAllBytes(data.resolve("sluice.db"));

    assertThatThrownBy(this::open)
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("newer version of Sluice (format 99");
    assertThat(data.resolve("sluice.db")).hasBinaryContent(before);
  }

  @Test
  void aFileThatIsNoDatabaseIsRefusedAndLeftAlone() throws IOException {
    store.close();
    String notes = "Somebody's notes. ".repeat(100);
    Files.writeString(data.resolve("sluice.db"), notes);

    assertThatThrownBy(this::open)
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("not a database");
    assertThat(data.resolve("sluice.db")).hasContent(notes);
  }

  @Test
  void eachListingReadsTheIndexThatWasMadeForIt() throws SQLException {
    assertThat(planOf(JobReader.FINISHED_IN_PROJECT))
        .singleElement()
        .asString()
        .contains("finished_jobs_by_project (project=? AND created_at>");
    assertThat(planOf(JobReader.FINISHED_OF_CREATOR))
        .singleElement()
        .asString()
        .contains("finished_jobs_by_creator (project=? AND creator=? AND created_at>");
  }

  private List<String> planOf(String query) throws SQLException {
    List<String> steps = new ArrayList<>();
    try (Session session =
        new Session(DriverManager.getConnection("jdbc:sqlite:" + data.resolve("sluice.db")))) {
      session.query("EXPLAIN QUERY PLAN " + query, step -> steps.add(step.getString("detail")));
    }
    return steps;
  }

  @ParameterizedTest
  @ValueSource(strings = {"with space", "what?journal_mode=off", "100%25", "#1"})
  void anyFolderNameWorks(String name) {
    Stores.open(data.resolve(name)).close();

    assertThat(data.resolve(name).resolve("sluice.db")).isNotEmptyFile();
  }
}
