# What running on Spark needs. `./dev spark` installs it into .env-spark/.
name: farrow-spark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=25
  - python=3.15
  - pip
  - pip:
      - pyspark>=4.3
      - numpy
      - pandas
      - pyarrow
      - pytest
      - pytest-xdist
