# What running on Spark needs. `./dev spark` installs it into .env-spark/.
name: farrow-spark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=21
  - python=3.12
  - pyspark=4
  - numpy
  - pandas
  - pyarrow
  - pytest
  - pytest-xdist
