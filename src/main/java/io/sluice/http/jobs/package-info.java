/** BigQuery's jobs API, as far as queries go: {@code jobs}, {@code queries} and result tables. */
@NullMarked
package io.sluice.http.jobs;

import org.jspecify.annotations.NullMarked;
