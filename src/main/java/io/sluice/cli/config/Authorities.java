package io.sluice.cli.config;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** Private certificate authorities. */
public final class Authorities {
  private Authorities() {}

  /** Makes connections that trust the certificates in a PEM file, and no others. */
  public static SSLSocketFactory trusting(Path file) {
    try (InputStream pem = Files.newInputStream(file)) {
      KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
      anchors.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        anchors.setCertificateEntry("authority-" + anchors.size(), each);
      }
      if (anchors.size() == 0) {
        throw unusable(file, "it holds no certificate in PEM");
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(anchors);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException e) {
      throw unusable(file, "it is missing or cannot be read");
    } catch (GeneralSecurityException e) {
      throw unusable(file, "it holds no certificate in PEM");
    }
  }

  private static Refusal unusable(Path file, String why) {
    return Refusal.invalid("Cannot trust the authorities in %s: %s.".formatted(file, why));
  }
}
