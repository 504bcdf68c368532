"""Many curves of one sample: by segment, fold or class."""
