"""Files that the page reads and writes: the editor and uploads."""
