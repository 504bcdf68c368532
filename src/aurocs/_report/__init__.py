"""Results as documents: sections turn them into blocks, and renderers turn blocks into each format."""
