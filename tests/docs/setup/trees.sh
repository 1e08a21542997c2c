python - <<'END'
import pandas, xgboost
rows = pandas.DataFrame({"a": range(20)})
rows.to_parquet("rows.parquet")
xgboost.train({}, xgboost.DMatrix(rows, rows.a), 2).save_model("booster.ubj")
END
