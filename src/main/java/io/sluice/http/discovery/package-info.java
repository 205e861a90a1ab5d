/** The discovery documents from which {@code bq} builds its calls. */
@NullMarked
package io.sluice.http.discovery;

import org.jspecify.annotations.NullMarked;
