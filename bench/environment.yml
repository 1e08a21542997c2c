# Peers that only the benchmarks need. `./dev bench` installs this into .env-bench/ on first use.
name: farrow-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - vowpalwabbit=9.10
