package io.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cli.config.Authorities;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @Test
  void aRenewedCertificateIsTakenUpOnceItsKeyIsThereToo(@TempDir Path folder) throws Exception {
    TlsSettings files = Certificates.create(folder, "old", "RSA");
    TlsSettings renewed = Certificates.create(folder, "new", "EC");
    Path old = Files.copy(files.certificate(), folder.resolve("kept.crt"));
    Vertx vertx = Vertx.vertx();
    try {
      HttpServer server =
          vertx
              .createHttpServer(
                  new HttpServerOptions().setSsl(true).setKeyCertOptions(files.load()))
              .requestHandler(http -> http.response().end())
              .listen(0, "127.0.0.1")
              .await();
      CertificateRenewal renewal = new CertificateRenewal(vertx, server, files, files.load());

      Files.copy(renewed.certificate(), files.certificate(), StandardCopyOption.REPLACE_EXISTING);
      assertThatThrownBy(() -> renewal.check().await()).hasMessageContaining("Cannot serve TLS");
      shakeHands(server, old);

      Files.copy(renewed.key(), files.key(), StandardCopyOption.REPLACE_EXISTING);
      assertThat(renewal.check().await()).isTrue();
      shakeHands(server, renewed.certificate());
      assertThat(renewed.certificate()).content().startsWith(renewal.certificate());
      assertThatThrownBy(() -> shakeHands(server, old)).isInstanceOf(SSLHandshakeException.class);
    } finally {
      vertx.close().await();
    }
  }

  @Test
  void aKeyOfAnotherCertificateIsRefused(@TempDir Path folder) throws Exception {
    TlsSettings mixed =
        new TlsSettings(
            Certificates.create(folder, "one", "EC").certificate(),
            Certificates.create(folder, "two", "EC").key());

    assertThatThrownBy(mixed::load)
        .hasMessageContaining("does not belong to the first certificate");
  }

  private static void shakeHands(HttpServer server, Path trusted) throws IOException {
    try (SSLSocket socket =
        (SSLSocket) Authorities.trusting(trusted).createSocket("127.0.0.1", server.actualPort())) {
      socket.startHandshake();
    }
  }
}
