package io.sluice.backend.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutlineTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1;",
        "(SELECT 1) UNION (SELECT 2)",
        "WITH a AS (SELECT 1) TABLE a -- ; COMMIT",
        "SELECT 'x; DELETE', $a$ ; $$ COMMIT $a$, E'\\'; COMMIT', \"update\"",
        "/* a /* nested */ ; COMMIT */ SELECT 1",
        "SELECT replace(path, '\\', '/') FROM t;",
        "EXPLAIN ANALYZE SELECT 1"
      })
  void oneQueryOnlyReads(String sql) {
    assertThat(outline(sql).onlyReads()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1; COMMIT; SELECT f()",
        "SET TRANSACTION READ WRITE; SELECT f()",
        "SELECT a$b$ FROM t; COMMIT; SELECT $b$",
        // Two statements, if standard_conforming_strings is off.
        "SELECT 'a\\''; COMMIT; SELECT f(); --'",
        "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
        "SELECT 1 INTO t",
        "SELECT * FROM t FOR UPDATE",
        "SELECT nextval('s')",
        "EXPLAIN ANALYZE INSERT INTO t VALUES (1)",
        "CALL p()"
      })
  void anythingElseMayWrite(String sql) {
    assertThat(outline(sql).onlyReads()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          WITH a AS (SELECT 1) INSERT INTO t TABLE a | INSERT       | false
          WITH merge AS (SELECT 1) TABLE merge       | SELECT       | true
          WITH a AS (TABLE t), /**/ update AS (TABLE a) TABLE update | SELECT | true
          WITH "a" AS (TABLE t) DELETE FROM t        | DELETE       | false
          COPY stdin FROM '/a/file'                  | COPY         | true
          update t set a = 1 returning a             | UPDATE       | true
          CREATE TEMP TABLE t AS SELECT 1            | CREATE_TABLE | false
          VACUUM                                     | VACUUM       | true
          SHOW work_mem                              | SELECT       | true
          DROP TABLE a; DROP TABLE b                 | SCRIPT       | false
          """)
  void theKeywordsGiveTheTypeAndWhetherRowsMayCome(String sql, String type, boolean givesRows) {
    assertThat(outline(sql).statementType()).isEqualTo(type);
    assertThat(outline(sql).givesRows()).isEqualTo(givesRows);
  }

  @Test
  void aTextWithNoStatementIsRefused() {
    assertThatThrownBy(() -> outline(" ; -- nothing")).hasMessageContaining("no statement");
  }

  private static Outline outline(String sql) {
    return Outline.of(sql, Scanner.Quoting.POSTGRES);
  }
}
