"""Lists, arrays, frames and tensors to one validated sample. All input policy lives here."""
