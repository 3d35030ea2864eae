"""Makes every figure of docs/performance.md. `python3 -m benchmarks --help` lists the steps.

A step is a module with two functions: `measure` runs programs and stores what it found, and
`figures` turns what was stored into Markdown. Only Python's standard library is needed.
"""
