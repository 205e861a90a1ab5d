package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.SqlValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * Streams one result to disk, on one thread. Closing it without {@link #commit} leaves nothing.
 * Each method throws a {@link QueryFailure} if the result cannot be kept.
 */
public final class ResultWriter implements AutoCloseable {
  private static final int BLOCK_BYTES = 256 << 10;

  // Counted for each result beside its rows, which also bounds how many there can be.
  private static final int ENTRY_BYTES = 1024;

  private final Results results;
  private final ResultFiles files;
  private final UUID id;
  private final List<Column> schema;
  private final ByteArrayOutputStream block = new ByteArrayOutputStream();
  private final JsonGenerator json;
  private final List<ResultIndex.Block> blocks = new ArrayList<>();

  private @Nullable FileChannel file;
  private long rows;
  private long heaviestRow;
  private long blockFirstRow;
  private long bytes;
  private boolean settled;

  ResultWriter(Results results, ResultFiles files, UUID id, List<Column> schema) {
    this.results = results;
    this.files = files;
    this.id = id;
    this.schema = schema;
    json = StoredRows.generator(block);
  }

  /** As in BigQuery, a NULL array becomes an empty one, and a NULL in an array is an error. */
  public void add(List<SqlValue> row) {
    long weight = StoredRows.weight(row);
    StoredRows.checkWeight(weight);
    heaviestRow = Math.max(heaviestRow, weight);
    try {
      StoredRows.write(json, schema, row);
      rows++;
      if (block.size() >= BLOCK_BYTES) {
        writeBlock();
      }
    } catch (IOException | SQLException e) {
      throw Results.cannotStore(e);
    }
  }

  public long rows() {
    return rows;
  }

  /** Roughly the bytes that the largest row so far takes on the heap. */
  public long heaviestRow() {
    return heaviestRow;
  }

  private void writeBlock() throws IOException, SQLException {
    json.flush();
    reserve(block.size());
    if (file == null) {
      file = files.create(id);
    }
    blocks.add(new ResultIndex.Block(blockFirstRow, file.position(), block.size()));
    block.writeTo(Channels.newOutputStream(file));
    block.reset();
    blockFirstRow = rows;
  }

  /** Makes the result durable, and then visible. */
  public void commit() {
    try {
      json.flush();
      String columns = SchemaJson.write(schema);
      reserve((long) block.size() + columns.length() + ENTRY_BYTES);
      if (file != null) {
        files.flush(file);
      }
      ResultIndex.Size size = new ResultIndex.Size(id, bytes);
      results.commit(
          new ResultIndex.Entry(
              size, results.now(), rows, blockFirstRow, columns, block.toByteArray()),
          blocks);
      settled = true;
    } catch (IOException | SQLException e) {
      throw Results.cannotStore(e);
    }
  }

  private void reserve(long more) throws IOException, SQLException {
    results.reserve(bytes, more);
    bytes += more;
  }

  @Override
  public void close() {
    boolean abandoned = !settled;
    settled = true;
    if (abandoned) {
      results.release(bytes);
    }
    try {
      json.close();
      if (file != null) {
        file.close();
        if (abandoned) {
          files.delete(id);
        }
      }
    } catch (IOException e) {
      throw Results.cannotStore(e);
    }
  }
}
