package io.sluice.http;

import io.netty.util.NetUtil;
import io.sluice.model.Checks;
import io.sluice.model.Refusal;
import java.net.InetAddress;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the service listens.
 *
 * @param host a name or an IP address, without brackets
 * @param port 0 takes any free port
 */
public record ListenAddress(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9._-]+)):([0-9]{1,9})");

  public static final ListenAddress DEFAULT = new ListenAddress("127.0.0.1", 9470);

  public ListenAddress {
    Checks.inRange("port", port, 0, 65_535);
  }

  /** Reads {@code HOST:PORT}, with an IPv6 address in brackets. */
  public static ListenAddress parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw Refusal.invalid(
          "Invalid listen address %s: it must be HOST:PORT, such as 127.0.0.1:9470 or [::1]:9470."
              .formatted(Refusal.quote(text)));
    }
    return new ListenAddress(
        Objects.requireNonNullElse(parts.group(1), parts.group(2)),
        Integer.parseInt(parts.group(3)));
  }

  /** Without an IPv6 address's zone, which means nothing to another machine. */
  public static ListenAddress of(InetAddress address, int port) {
    return new ListenAddress(NetUtil.toAddressString(address), port);
  }

  /** Whether the host is {@code localhost} or a loopback address. Looks up no name. */
  public boolean isLoopback() {
    return isLoopback(host);
  }

  static boolean isLoopback(String host) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    return literal == null ? host.equalsIgnoreCase("localhost") : literal.isLoopbackAddress();
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
