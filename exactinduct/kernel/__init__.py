"""The trusted kernel: it checks certificates and finds nothing. See `docs/kernel.md`."""
