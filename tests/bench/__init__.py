"""Benchmarks: one module per area, each with a function run(bench)."""
