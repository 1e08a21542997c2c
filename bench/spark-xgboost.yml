# Spark with XGBoost, for the jobs of bench/spark.py.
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
