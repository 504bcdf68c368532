"""A module for each section, with its blocks, its JSON, its findings and its methods. `layout` lists them."""
