"""The parts of scripts/benchmark. Each gives the rows of one table in docs/maintainer/speed.md.

A process inherits its parent's peak memory, so these modules import only the standard library.
Whatever needs the product lies in `inside/`, and runs in a process of its own.
"""
