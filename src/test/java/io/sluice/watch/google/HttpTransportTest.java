package io.sluice.watch.google;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import io.sluice.model.Job;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.stats.Coverage;
import io.sluice.watch.standin.StandIn;
import io.sluice.watch.standin.StandInServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTransportTest {
  private final StandIn google = new StandIn(System::currentTimeMillis);
  private StandInServer server;
  private Path file;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    server = new StandInServer(google);
    file = Files.writeString(home.resolve("token"), server.token);
    google.submit("alpha");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void anExpiredTokenFailsUnquotedUntilItsFileIsRewritten() throws IOException {
    Transport transport = transport(TokenFile.open(file));
    Call.Page<ListedJob> page = list(transport).join();
    assertThat(page.items()).hasSize(1);
    assertThat(page.answeredAt()).isLessThanOrEqualTo(System.currentTimeMillis());

    server.token = "s3cret-second";
    Failure failure = failure(transport);
    assertThat(failure.reason()).isEqualTo(Coverage.ErrorReason.UNAUTHENTICATED);
    assertThat(failure).hasMessage("HTTP 401 Invalid credentials: Bearer [token]");

    Files.delete(file);
    assertThat(failure(transport)).hasMessageContaining("is missing");
    Files.writeString(file, server.token);
    assertThat(list(transport).join().items()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s\n", "\uFEFF%s\r\n\r\n", "  %s ", "Bearer %s\n"})
  void aTokenFileIsReadHoweverItWasSaved(String form) throws IOException {
    Files.writeString(file, form.formatted(server.token));
    assertThat(list(transport(TokenFile.open(file))).join().items()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "s3cret\ns3cret", "{\"private_key\": \"s3cret\"}", "s3cret\u0000"})
  void aFileThatIsNoTokenIsRefusedUnquoted(String content) throws IOException {
    Files.writeString(file, content);
    assertThatThrownBy(() -> TokenFile.open(file))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("must hold one access token")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void theLibrarysTokenIsRefreshedOnceItIsRejected() {
    Transport transport =
        transport(
            new LibraryCredentials(
                new GoogleCredentials(GoogleCredentials.newBuilder()) {
                  @Override
                  public AccessToken refreshAccessToken() {
                    return AccessToken.newBuilder().setTokenValue(server.token).build();
                  }
                }));
    assertThat(list(transport).join().items()).hasSize(1);

    server.token = "s3cret-second";
    assertThat(failure(transport).reason()).isEqualTo(Coverage.ErrorReason.UNAUTHENTICATED);
    assertThat(list(transport).join().items()).hasSize(1);
  }

  @Test
  void aServerThatHangsUpIsUnavailable() {
    google.fault =
        asked -> {
          throw new IllegalStateException("The stand-in closes the connection.");
        };
    assertThat(failure(transport(TokenFile.open(file))).reason())
        .isEqualTo(Coverage.ErrorReason.UNAVAILABLE);
  }

  private Transport transport(Credentials credentials) {
    return new HttpTransport(server.url(), credentials, "1", Runnable::run, Runnable::run);
  }

  private static CompletableFuture<Call.Page<ListedJob>> list(Transport transport) {
    CompletableFuture<Call.Page<ListedJob>> page = new CompletableFuture<>();
    transport.send(
        new JobQuery(JobQuery.States.ALL, 0, Job.NEVER, null).of(new ProjectId("alpha")),
        page::complete,
        page::completeExceptionally);
    return page;
  }

  private static Failure failure(Transport transport) {
    return (Failure) list(transport).handle((page, thrown) -> thrown).join();
  }
}
