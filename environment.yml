# Everything that building, testing and linting farrow needs. `./dev` installs it into .env/.
name: farrow
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - ccache
  - gcc=16
  - meson
  - ninja
  - pkg-config
  # Libraries
  - bzip2
  - isa-l
  - jansson
  - libduckdb=1.5.1
  - liblzma-devel
  - libsqlite
  - libutf8proc
  - libxgboost=*=cpu*
  - openblas
  - pcre2
  - xxhash
  - yaml
  - zlib
  - zstd
  # Tests and lint
  - clang=22 # for the headers that clang-tidy needs, and for libFuzzer
  - clang-format=22
  - compiler-rt=22
  - clang-tools=22
  - cmocka
  # The Python package, the peers that tests compare with, and Python's own tests and lint
  - python=3.15
  - pip
  - pip:
      - duckdb>=2.0
      - meson-python
      - mypy
      - numpy
      - pandas
      - polars
      - pyarrow
      - pytest
      - pytest-xdist
      - ruff
      - scikit-learn
      - scipy
      - xgboost-cpu
