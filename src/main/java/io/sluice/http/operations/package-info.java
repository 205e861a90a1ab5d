/** What operators and their tools call: the scrape and the probes. */
@NullMarked
package io.sluice.http.operations;

import org.jspecify.annotations.NullMarked;
