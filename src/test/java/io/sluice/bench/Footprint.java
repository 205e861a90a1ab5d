package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Linux says of a process. */
final class Footprint {
  private Footprint() {}

  static long threads(ProcessHandle process) throws IOException {
    return status(process, "Threads");
  }

  static double residentMegabytes(ProcessHandle process) throws IOException {
    return megabytes(process, "VmRSS");
  }

  static double peakResidentMegabytes(ProcessHandle process) throws IOException {
    return megabytes(process, "VmHWM");
  }

  private static double megabytes(ProcessHandle process, String field) throws IOException {
    return status(process, field) * 1024 / 1e6;
  }

  private static long status(ProcessHandle process, String field) throws IOException {
    String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
    Matcher value = Pattern.compile(field + ":\\s*(\\d+)").matcher(status);
    return Long.parseLong(value.results().findFirst().orElseThrow().group(1));
  }
}
