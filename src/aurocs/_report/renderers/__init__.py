"""A module for each format. They render blocks, and know no statistics."""
