package io.sluice.client;

import java.io.IOException;

/** An answer, from the service or its proxy, that the trouble will pass. */
final class TryLater extends IOException {
  TryLater(String message) {
    super(message);
  }
}
