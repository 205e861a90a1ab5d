/** The single writer: a command goes to the engine, its events to the store, and then the reply. */
@NullMarked
package io.sluice.service;

import org.jspecify.annotations.NullMarked;
