#!/usr/bin/env python
"""The same as the `techlens` command."""

from techlens.cli import main

if __name__ == "__main__":
    main()
