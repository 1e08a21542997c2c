# Peers that only the benchmarks need. `./dev bench` installs this into .env-bench/ on first use.
name: farrow-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14 # the newest that Vowpal Wabbit is built for
  - pip
  - pip:
      - vowpalwabbit>=9.11
