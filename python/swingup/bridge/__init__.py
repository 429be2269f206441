"""The worker process that holds Python's environments for the C side, src/env/python.

The library carries these sources, so a worker needs Gymnasium but not this package. They import
only each other, relatively, and each only those before it in src/env/python/meson.build.
"""
