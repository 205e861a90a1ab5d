package io.sluice.http;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.util.regex.Pattern;

/**
 * Takes up a renewed certificate without a restart. Until its files are usable, the old one stays.
 */
final class CertificateRenewal {
  private static final System.Logger LOG = System.getLogger(CertificateRenewal.class.getName());

  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  private final Vertx vertx;
  private final HttpServer server;
  private final TlsSettings files;

  private volatile String certificate;

  CertificateRenewal(Vertx vertx, HttpServer server, TlsSettings files, PemKeyCertOptions inUse) {
    certificate = firstCertificate(inUse);
    this.vertx = vertx;
    this.server = server;
    this.files = files;
  }

  /** Yields whether the files had changed. */
  Future<Boolean> check() {
    return vertx
        .executeBlocking(files::load, false)
        .compose(this::use)
        .onFailure(cause -> LOG.log(System.Logger.Level.WARNING, cause.getMessage()));
  }

  private Future<Boolean> use(PemKeyCertOptions pem) {
    return server
        .updateSSLOptions(new ServerSSLOptions().setKeyCertOptions(pem))
        .onSuccess(changed -> certificate = firstCertificate(pem));
  }

  /** The certificate in use, in PEM. */
  String certificate() {
    return certificate;
  }

  /** Never the whole file, which may hold the key as well. */
  private static String firstCertificate(PemKeyCertOptions pem) {
    return CERTIFICATE
        .matcher(pem.getCertValue().toString())
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }
}
