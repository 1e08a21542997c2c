"""farrow's benchmarks. `./dev bench --help` runs them; docs/benchmarks/README.md describes them."""
