package io.sluice.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.access.Permission;
import io.sluice.access.TokenHash;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecurityTest {
  private static final String SECRET = "s3cret-s3cret-s3cret";
  private static final String HASH = TokenHash.of("hashed").hex();
  private static final String TOKENS = "tokens: [{principal: a, sha256: " + HASH + "}]";

  @TempDir Path folder;

  @Test
  void tokensRolesAndBindingsAreRead() throws IOException {
    Security security =
        read(
            """
            hierarchy: {folders: {"7": [alpha]}}
            auth:
              tokens:
                - {principal: Etl@Example.com, sha256: %s}
                - {principal: scraper, token: "${SECRET}"}
              roles:
                canceller: [bigquery.jobs.update]
              bindings:
                - {principal: "user:etl@example.com", role: canceller, resource: folders/7}
            """
                .formatted(HASH.toUpperCase(Locale.ROOT)));

    Principal etl = new Principal("etl@example.com");
    assertThat(security.auth().tokens())
        .isEqualTo(
            Map.of(TokenHash.of("hashed"), etl, TokenHash.of(SECRET), new Principal("scraper")));
    assertThat(Permission.values())
        .filteredOn(each -> security.access().allows(etl, each, new ProjectId("alpha")))
        .containsExactly(Permission.JOBS_UPDATE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          auth: {tokens: [{principal: a, sha256: s3cret-s3cret-s3cret}]} | tokens[0].sha256: It must be 64 hex
          auth: {tokens: [{principal: a, token: s3cret-s3cret-s3cret}]}  | does not belong in the file
          auth: {tokens: [{principal: a, token:s3cret-s3cret-s3cret}]}   | unknown key
          auth: {tokens: [{principal: a, token: "${SHORT}"}]}            | 16 or more
          auth: {tokens: [{principal: a}]}                               | either sha256 or token
          auth: {tokens: [{principal: anonymous, token: "${SECRET}"}]}   | reserved
          auth: {tokens: [{principal: a, token: "${SECRET}"}, {principal: b, token: "${SECRET}"}]} | twice
          auth: {oidc: {issuer: "http://issuer.invalid", audience: a}}   | must start with https
          auth: {oidc: {issuer: "https://u:s3cret@issuer.invalid", audience: a}} | no password
          auth: {oidc: {issuer: "https://issuer.invalid"}}               | audience is missing
          auth: {TOKENS, roles: {roles/bigquery.user: []}}               | cannot be changed
          auth: {TOKENS, roles: {mine: [bigquery.jobs.fly]}}             | bigquery.jobs.create
          auth: {TOKENS, bindings: [{principal: a, role: admin, resource: projects/p}]} | roles/bigquery.admin
          auth: {TOKENS, bindings: [{principal: "group:a@b", role: x, resource: projects/p}]} | names a group
          auth: {TOKENS, bindings: [{principal: a, role: roles/bigquery.user, resource: folders/9}]} | Unknown folder
          tls: {certificate: a.pem, key: absent.pem}                     | there is no file
          tls: {certificate: sluice.yaml, key: sluice.yaml}              | both in PEM
          tls: {certificate: a.pem, key: "-----BEGIN s3cret"}            | must be the path
          limits: {max_connections: 1}                                   | max_connections: Invalid
          limits: {idle_timeout: 0}                                      | idle_timeout: A timeout of 0
          """)
  void aFaultIsNamedAndQuotesNoSecret(String yaml, String expected) {
    assertThatThrownBy(() -> read(yaml.replace("TOKENS", TOKENS)))
        .isInstanceOf(Misconfiguration.class)
        .hasMessageContaining(expected)
        .hasMessageNotContaining("s3cret");
  }

  private Security read(String yaml) throws IOException {
    Path file = Files.writeString(folder.resolve("sluice.yaml"), yaml);
    return Configuration.read(file, Map.of("SECRET", SECRET, "SHORT", "s3cret")).security();
  }
}
