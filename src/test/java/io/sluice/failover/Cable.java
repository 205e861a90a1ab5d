package io.sluice.failover;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A relay to a port on loopback that can go silent, as a network does: with no reset. */
final class Cable implements AutoCloseable {
  private final ServerSocket entrance;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile CompletableFuture<Void> plugged = CompletableFuture.completedFuture(null);

  Cable(int toPort) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    entrance = new ServerSocket(0, 0, loopback);
    var _ =
        threads.submit(() -> {
          while (true) {
            Socket near = entrance.accept();
            Socket far = new Socket(loopback, toPort);
            sockets.addAll(List.of(near, far));
            threads.execute(() -> carry(near, far));
            threads.execute(() -> carry(far, near));
          }
        });
  }

  int port() {
    return entrance.getLocalPort();
  }

  void cut() {
    plugged = new CompletableFuture<>();
  }

  /** What was sent meanwhile arrives now. */
  void mend() {
    plugged.complete(null);
  }

  private void carry(Socket from, Socket to) {
    byte[] bytes = new byte[8192];
    try (to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int count = 0; count >= 0; count = in.read(bytes)) {
        plugged.join();
        to.getOutputStream().write(bytes, 0, count);
      }
      plugged.join();
    } catch (IOException ended) {
      // One side has gone, and the other is now closed too.
    }
  }

  @Override
  public void close() throws IOException {
    mend();
    entrance.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }
}
