"""Word and Excel files. Each module loads its library, so import it only where a file is written."""
