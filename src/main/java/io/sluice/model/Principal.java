package io.sluice.model;

/** Who asks. */
public record Principal(String name) {
  /** Every caller of a service that has no authentication. */
  public static final Principal ANONYMOUS = new Principal("anonymous");

  /** The author of what the configuration file declares. */
  public static final Principal CONFIGURATION = new Principal("configuration");

  public Principal {
    Checks.storable("principal", name, 320);
  }
}
