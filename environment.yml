# Everything that building, testing and linting farrow needs. `./dev` installs it into .env/.
name: farrow
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - ccache
  - gcc=14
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
  # The Python package, and the peers that tests compare with
  - python=3.12
  - meson-python
  - numpy
  - pandas
  - pip
  - polars
  - py-xgboost=*=cpu*
  - pyarrow
  - python-duckdb=1.5.1
  - scikit-learn
  - scipy
  # Tests and lint
  - clang=22 # for the headers that clang-tidy needs, and for libFuzzer
  - clang-format=22
  - compiler-rt=22
  - clang-tools=22
  - cmocka
  - mypy
  - pytest
  - pytest-xdist
  - ruff
