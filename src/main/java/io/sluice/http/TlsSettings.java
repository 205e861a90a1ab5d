package io.sluice.http;

import io.sluice.model.Refusal;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.util.Objects;
import javax.net.ssl.X509KeyManager;

/**
 * The PEM files that the server identifies itself with.
 *
 * @param certificate the server's own first, then any intermediates
 */
public record TlsSettings(Path certificate, Path key) {
  /** Reads both files, and refuses what would otherwise fail only at a client's handshake. */
  public PemKeyCertOptions load() {
    Buffer secret = read(key);
    if (secret.toString().contains("ENCRYPTED")) {
      throw unusable("the key is encrypted. Give one without a passphrase");
    }
    PemKeyCertOptions pem =
        new PemKeyCertOptions().setCertValue(read(certificate)).setKeyValue(secret);
    boolean matching;
    try {
      // Vert.x itself is needed only to read files.
      X509KeyManager keys = (X509KeyManager) pem.getKeyManagerFactory(null).getKeyManagers()[0];
      String alias =
          Objects.requireNonNullElse(
              keys.chooseServerAlias("RSA", null, null), keys.chooseServerAlias("EC", null, null));
      matching =
          arePair(keys.getPrivateKey(alias), keys.getCertificateChain(alias)[0].getPublicKey());
    } catch (Exception e) {
      throw unusable(
          "they must be a certificate and its RSA or EC key, both in PEM (%s)"
              .formatted(e.getMessage()));
    }
    if (!matching) {
      throw unusable("the key does not belong to the first certificate in the file");
    }
    return pem;
  }

  private static boolean arePair(PrivateKey secret, PublicKey open)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            open.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(secret);
    byte[] signed = signature.sign();
    signature.initVerify(open);
    return signature.verify(signed);
  }

  private Buffer read(Path file) {
    try {
      return Buffer.buffer(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      throw unusable("there is no file " + file);
    } catch (AccessDeniedException e) {
      throw unusable("permission to read %s is denied".formatted(file));
    } catch (IOException e) {
      throw unusable("%s cannot be read (%s)".formatted(file, e.getMessage()));
    }
  }

  private Refusal unusable(String why) {
    return Refusal.invalid("Cannot serve TLS with %s and %s: %s.".formatted(certificate, key, why));
  }
}
