package io.sluice.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.access.Access;
import io.sluice.access.Binding;
import io.sluice.access.Roles;
import io.sluice.access.TokenHash;
import io.sluice.http.auth.AuthSettings;
import io.sluice.http.wire.RequestPath;
import io.sluice.http.wire.Route;
import io.sluice.model.Hierarchy;
import io.sluice.model.Principal;
import io.sluice.service.ServiceSettings;
import io.sluice.sql.AdminStatement;
import io.sluice.testing.Api;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Fixtures;
import io.sluice.views.ViewNames;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Crosses every route, statement and view with every role, as {@code roles.txt} lists them. */
class RolesTest {
  private static final Map<String, String> ROLES =
      Map.of(
          "a", "roles/bigquery.admin",
          "r", "roles/bigquery.resourceAdmin",
          "e", "roles/bigquery.resourceEditor",
          "v", "roles/bigquery.resourceViewer",
          "u", "roles/bigquery.user",
          "j", "roles/bigquery.jobUser",
          "m", "roles/monitoring.viewer");
  private static final List<String> SIGNED_IN = List.of("a", "r", "e", "v", "u", "j", "m", "n");
  private static final String NO_TOKEN = "-";
  private static final String SOMEBODY_ELSE = "other";
  private static final String BIGQUERY = "/bigquery/v2/projects/alpha";

  private record Row(String allowed, List<String> denials, String text, String body) {
    static Row parse(String line) {
      List<String> cells = Stream.of((line + "|").split("\\|", -1)).map(String::strip).toList();
      return new Row(cells.get(0), List.of(cells.get(1).split(",")), cells.get(2), cells.get(3));
    }

    boolean isRequest() {
      return text.matches("[A-Z]+ /.*");
    }
  }

  @RegisterExtension final Served served = new Served();

  private final List<Row> rows = readRows();

  @Test
  void everyRoleAndRouteHasARow() {
    Routes routes =
        Routes.of(
            Served.LOOPBACK,
            served.embedded.service(),
            served.embedded.queries(),
            served.telemetry,
            () -> true);

    assertThat(ROLES.values()).containsExactlyInAnyOrderElementsOf(Roles.PREDEFINED.keySet());
    assertThat(routes.all())
        .extracting(RolesTest::name)
        .isSubsetOf(
            rows.stream()
                .filter(Row::isRequest)
                .map(row -> row.text.replace("$", "a").split("[ ?]", -1))
                .map(part -> routes.find(HttpMethod.valueOf(part[0]), RequestPath.parse(part[1])))
                .map(RolesTest::name)
                .toList());
  }

  @Test
  void everyTypeOfStatementHasARow() {
    assertThat(rows.stream().map(row -> row.text.replaceFirst("(\\w+) (\\w+).*", "$1_$2")))
        .containsAll(Stream.of(AdminStatement.Type.values()).map(Enum::name).toList());
  }

  @Test
  void everyViewHasARow() {
    assertThat(rows.stream().map(row -> row.text.replaceFirst(".*INFORMATION_SCHEMA\\.", "")))
        .containsAll(ViewNames.all());
  }

  @Test
  void eachRoleMayDoWhatTheTableSaysAndNoMore() {
    served.api.post(Served.RESERVATIONS + "?reservationId=prod", "{}").ok();
    // Before any role is bound, so that even those who may not create a job have one.
    URI open = serve();
    SIGNED_IN.forEach(who -> createJobs(new Caller(open, who), "own-%s-" + who));
    createJobs(new Caller(open, SOMEBODY_ELSE), "their-%s");
    served.embedded.restart(Duration.ZERO, withRoles());
    URI guarded = serve();

    SoftAssertions.assertSoftly(softly -> {
      for (Row row : rows) {
        for (String who : Stream.concat(SIGNED_IN.stream(), Stream.of(NO_TOKEN)).toList()) {
          Caller caller = new Caller(guarded, who.equals(NO_TOKEN) ? null : who);
          send(caller, row, who).forEach(answer -> judge(softly, row, who, answer));
        }
      }
    });
  }

  private static List<Api.Answer> send(Caller caller, Row row, String who) {
    String text = row.text.replace("$", who);
    if (row.isRequest()) {
      return List.of(caller.send(text, row.body.replace("$", who)));
    }
    String body = "{'query':'%s','useLegacySql':false,'dryRun':%s}";
    return Stream.of(true, false)
        .map(dryRun -> caller.post(BIGQUERY + "/queries", body.formatted(text, dryRun)))
        .toList();
  }

  private static void judge(SoftAssertions softly, Row row, String who, Api.Answer answer) {
    boolean unsupported = row.text.contains("/upload/");
    int expected =
        row.allowed.contains(who) ? 200 : who.equals(NO_TOKEN) ? 401 : unsupported ? 400 : 403;
    String what = "%s: %s: %s".formatted(who, row.text, answer.body());
    softly.assertThat(answer.status()).as("%s", what).isEqualTo(expected);
    if (expected == 403) {
      softly
          .assertThat(answer.body())
          .as("%s", what)
          .contains("accessDenied")
          .containsPattern("(%s) (permission|may)".formatted(String.join("|", row.denials)));
    }
  }

  private static void createJobs(Caller caller, String id) {
    caller.post(Served.LEASES, "{'jobId':'%s'}".formatted(id.formatted("lease"))).ok();
    String query = id.formatted("query");
    caller
        .post(
            BIGQUERY + "/jobs",
            "{'jobReference':{'jobId':'%s'},'configuration':{'query':{'query':'%s','useLegacySql':false}}}"
                .formatted(query, "SELECT 1 FROM `region-us`.INFORMATION_SCHEMA.PROJECT_OPTIONS"))
        .ok();
    assertThat(caller.get(BIGQUERY + "/queries/" + query).ok().get("jobComplete").asBoolean())
        .isTrue();
  }

  /** A principal's token is its name. */
  private URI serve() {
    Map<TokenHash, Principal> tokens =
        Stream.concat(SIGNED_IN.stream(), Stream.of(SOMEBODY_ELSE))
            .collect(Collectors.toMap(TokenHash::of, Principal::new));
    return served.start(new AuthSettings(tokens, null), HttpLimits.defaults()).url();
  }

  private ServiceSettings withRoles() {
    List<Binding> bindings = new ArrayList<>();
    ROLES.forEach((who, role) ->
        bindings.add(
            new Binding(new Principal(who), Roles.PREDEFINED.get(role), Fixtures.ORGANIZATION)));
    return EmbeddedService.settings(Access.of(Hierarchy.FLAT, bindings));
  }

  private static String name(Route route) {
    return route.method() + " " + route.path();
  }

  private static List<Row> readRows() {
    try (InputStream table = RolesTest.class.getResourceAsStream("roles.txt")) {
      return new String(table.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(Row::parse)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
