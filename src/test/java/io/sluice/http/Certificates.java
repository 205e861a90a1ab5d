package io.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Self-signed certificates for 127.0.0.1, made by the JDK's keytool. */
final class Certificates {
  private static final String PASSWORD = "for-this-test";

  private Certificates() {}

  /** Writes {@code NAME.crt} and {@code NAME.key}. */
  static TlsSettings create(Path folder, String name, String algorithm)
      throws IOException, GeneralSecurityException {
    Path file = folder.resolve(name + ".p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair -alias a -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
    command.addAll(
        List.of("-keyalg", algorithm, "-storepass", PASSWORD, "-keystore", file.toString()));
    try (Child keytool = Child.start(new ProcessBuilder(command))) {
      assertThat(keytool.awaitExit()).as(keytool.output()).isZero();
    }
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    return new TlsSettings(
        pem(folder.resolve(name + ".crt"), "CERTIFICATE", store.getCertificate("a").getEncoded()),
        pem(
            folder.resolve(name + ".key"),
            "PRIVATE KEY",
            store.getKey("a", PASSWORD.toCharArray()).getEncoded()));
  }

  private static Path pem(Path file, String type, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(content);
    return Files.writeString(
        file, "-----BEGIN %s-----\r\n%s\r\n-----END %s-----\r\n".formatted(type, text, type));
  }
}
