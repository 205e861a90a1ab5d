package io.sluice.http;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;

/**
 * Takes up a renewed certificate without a restart. Until its files are usable, the old one stays.
 */
final class CertificateRenewal {
  private static final System.Logger LOG = System.getLogger(CertificateRenewal.class.getName());

  private final Vertx vertx;
  private final HttpServer server;
  private final TlsSettings files;

  CertificateRenewal(Vertx vertx, HttpServer server, TlsSettings files) {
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
    return server.updateSSLOptions(new ServerSSLOptions().setKeyCertOptions(pem));
  }
}
