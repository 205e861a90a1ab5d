package io.sluice.backend;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The files that hold the full blocks of large results, one for each result. */
final class ResultFiles {
  private static final String SUFFIX = ".rows";
  private static final String NAME = "????????-????-????-????-????????????" + SUFFIX;
  private static final boolean CAN_FLUSH_FOLDERS =
      !System.getProperty("os.name").startsWith("Windows");

  private final Path folder;
  private final FileStore disk;

  ResultFiles(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    disk = Files.getFileStore(folder);
  }

  List<UUID> ids() throws IOException {
    List<UUID> ids = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, NAME)) {
      for (Path file : files) {
        ids.add(UUID.fromString(file.getFileName().toString().replace(SUFFIX, "")));
      }
    }
    return ids;
  }

  FileChannel create(UUID id) throws IOException {
    return FileChannel.open(
        path(id),
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.WRITE);
  }

  /** Makes a new file's content and its name durable. */
  void flush(FileChannel file) throws IOException {
    file.force(true);
    if (CAN_FLUSH_FOLDERS) {
      try (FileChannel names = FileChannel.open(folder)) {
        names.force(true);
      }
    }
  }

  byte[] read(UUID id, ResultIndex.Block block) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(block.length());
    try (FileChannel file = FileChannel.open(path(id))) {
      while (bytes.hasRemaining()) {
        if (file.read(bytes, block.position() + bytes.position()) < 0) {
          throw new EOFException(path(id) + " is cut short");
        }
      }
    }
    return bytes.array();
  }

  void delete(UUID id) throws IOException {
    Files.deleteIfExists(path(id));
  }

  long freeBytes() throws IOException {
    return disk.getUsableSpace();
  }

  private Path path(UUID id) {
    return folder.resolve(id + SUFFIX);
  }
}
