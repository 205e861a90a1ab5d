package io.sluice.backend.jdbc;

import static io.sluice.backend.jdbc.Specs.query;
import static io.sluice.backend.jdbc.Specs.scalar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.backend.BackendSettings;
import io.sluice.backend.Workbench;
import io.sluice.model.QuerySpec;
import io.sluice.model.SqlType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers that Sluice knows nothing about. */
class OtherDriversTest {
  private static final String TACTLESS =
      """
      public class Tactless extends org.sqlite.JDBC {
        public boolean acceptsURL(String url) {
          return url.startsWith("jdbc:tactless:");
        }

        public java.sql.Connection connect(String url, java.util.Properties given) {
          throw new IllegalStateException("No luck with " + given + " at " + url.substring(14));
        }
      }
      """;

  @TempDir Path home;

  @Test
  void aDriverThatMayIgnoreReadOnlyRunsNothingTwiceAndSharesNoConnection() {
    try (Workbench bench = open("jdbc:sqlite:" + home.resolve("db"), null)) {
      bench.execute("CREATE TABLE t (n INTEGER, x REAL, b BLOB)");
      bench.execute("CREATE TEMP TABLE scratch (n)");

      assertThat(bench.plan("SELECT 1").readOnly()).isFalse();
      assertThat(bench.execute("INSERT INTO t VALUES (9007199254740993, 0.1 + 0.2, x'ff')"))
          .isOne();
      assertThat(
              bench.rows(
                  query("SELECT * FROM t WHERE n > @n", scalar("n", SqlType.Scalar.INT64, "1"))))
          .containsExactly("9007199254740993,0.30000000000000004,/w==");
      assertThat(bench.errorOf("SELECT * FROM scratch").message()).contains("no such table");

      bench.backend.describe(QuerySpec.of("DROP TABLE t"), bench.plan("DROP TABLE t"));
      assertThat(bench.rows("SELECT count(*) FROM t")).containsExactly("1");
    }
  }

  @Test
  void unsignedAndUnknownTypesLoseNothing() {
    try (Workbench bench =
        open(
            "jdbc:duckdb:;autoinstall_known_extensions=false;enable_external_access=false", null)) {
      assertThat(bench.typed("18446744073709551615::UBIGINT")).endsWith(" 18446744073709551615");
      assertThat(bench.typed("1.25::DECIMAL(38,10)")).isEqualTo("BIGNUMERIC 1.25");
      assertThat(bench.typed("TIMESTAMP '2024-01-01 10:00:00'"))
          .isEqualTo("DATETIME 2024-01-01T10:00:00");
      assertThat(bench.errorOf("SELECT TIMESTAMP_NS '2024-01-01 10:00:00.000000001' t").message())
          .contains("Column \"t\"");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "//db/x?user=me&password=in%2Fthe%2Furl&ssl=true",
        "//db;PWD=in/the/url;encrypt=true",
        "//me:in-the-url@db/x",
        "thin:me/in-the-url@db"
      })
  void aDriverLoadsFromItsPathAndCannotTellThePassword(String address) throws IOException {
    try (Workbench bench = open("jdbc:tactless:" + address, tactlessJar().getParent())) {
      assertThat(bench.errorOf("SELECT 1").message())
          .contains("No luck", "db", "[hidden]")
          .doesNotContain("as-a-key", "url");
    }
  }

  @Test
  void aMissingDriverStopsTheStartAndSaysWhatToDo() throws IOException {
    Path notAJar = Files.writeString(home.resolve("driver.jar"), "<html>");

    assertThatThrownBy(() -> open("jdbc:mysql://me:secret@db/x", null))
        .hasMessageContainingAll("jdbc:mysql:", "driver_path")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> open("jdbc:mysql://db/x", home.resolve("none")))
        .hasMessageContaining("does not exist");
    assertThatThrownBy(() -> open("jdbc:mysql://db/x", notAJar)).hasMessageContaining("driver.jar");
  }

  private Workbench open(String url, Path drivers) {
    String password = url.contains("tactless") ? "as-a-key" : null;
    return new Workbench(home, new BackendSettings.Jdbc(url, null, password, drivers, 2, 2));
  }

  private Path tactlessJar() throws IOException {
    Path source = Files.writeString(home.resolve("Tactless.java"), TACTLESS);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    Path jar = Files.createDirectories(home.resolve("drivers")).resolve("tactless.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("Tactless.class"));
      Files.copy(home.resolve("Tactless.class"), out);
      out.putNextEntry(new JarEntry("META-INF/services/java.sql.Driver"));
      out.write("Tactless".getBytes(StandardCharsets.UTF_8));
    }
    return jar;
  }
}
