package io.sluice.store;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The data folder, which a file lock keeps to one process. */
final class DataFolder implements AutoCloseable {
  private final Path path;
  private final FileChannel lock;
  // Found once, since finding it takes a file descriptor, and under load there may be none.
  private final FileStore disk;

  private DataFolder(Path path, FileChannel lock, FileStore disk) {
    this.path = path;
    this.lock = lock;
    this.disk = disk;
  }

  static DataFolder lock(Path data) {
    Path folder = data.toAbsolutePath().normalize();
    try {
      Files.createDirectories(folder);
      FileStore disk = Files.getFileStore(folder);
      FileChannel channel =
          FileChannel.open(
              folder.resolve("sluice.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!tryLock(channel)) {
        channel.close();
        throw new Refusal(
            Refusal.Kind.FAILED_PRECONDITION,
            "The data folder %s is in use by another Sluice process. Stop it, or choose another folder with --data."
                .formatted(folder));
      }
      Ballast.adjust(folder.resolve("ballast"), disk.getUsableSpace());
      return new DataFolder(folder, channel, disk);
    } catch (IOException e) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          "Cannot write to the data folder %s: %s. Choose another with --data."
              .formatted(folder, cause(e)));
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  // The JDK gives these two no reason, only a path.
  private static String cause(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException inTheWay) {
      return inTheWay.getFile() + " is not a folder";
    }
    return e instanceof FileSystemException failure && failure.getReason() != null
        ? failure.getReason()
        : e.toString();
  }

  Path sqliteFile() {
    return path.resolve("sluice.db");
  }

  long freeBytes() throws IOException {
    return disk.getUsableSpace();
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
