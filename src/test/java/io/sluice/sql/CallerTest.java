package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CallerTest {
  @Test
  void theUserAndTheProjectAreBoundAndNeverWrittenIntoTheSql() {
    Caller caller = new Caller(new Principal("o'hara@example.com"), new ProjectId("my-proj"));
    QueryContext context =
        new QueryContext(path -> Optional.empty(), List.of(), List.of(), Warehouse.NOW, caller);

    Translation translation =
        Translator.translate(
            "DECLARE me DEFAULT SESSION_USER(); SELECT me, @@Project_Id, COUNT(*)"
                + " FROM UNNEST(['my-' || 'proj', 'other']) AS p WHERE p = @@project_id",
            context);

    assertThat(translation.sql()).doesNotContain("hara", "my-proj");
    assertThat(Warehouse.onQueryThread(() -> Warehouse.run(translation)))
        .isEqualTo("'o'hara@example.com', 'my-proj', 1");
  }
}
