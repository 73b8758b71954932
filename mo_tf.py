#!/usr/bin/env python3
"""`mo.py`, under the name that scripts for Intel's Model Optimizer call."""

from mo.cli.main import run

if __name__ == "__main__":
    run()
