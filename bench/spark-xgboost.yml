# Spark with XGBoost, for the jobs of bench/spark.py.
name: farrow-spark-xgboost
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=25
  - python=3.15
  - pip
  - pip:
      - pyspark>=4.3
      - pandas
      - pyarrow
      - xgboost-cpu
