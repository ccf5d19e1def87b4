"""The gallery, shipped as `bnexplorer.sample_networks`."""
