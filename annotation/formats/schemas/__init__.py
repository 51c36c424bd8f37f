"""One module for each format. `annotation.formats.registry` lists them."""
