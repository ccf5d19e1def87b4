"""Icons, templates and lessons, shipped as `bnexplorer.resources`."""
