# Spark with XGBoost, for the joins that bench/pairs_spark.py compares farrow's with.
name: farrow-spark-xgboost
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=21
  - python=3.12
  - pyspark=4
  - pandas
  - pyarrow
  - py-xgboost=*=cpu*
