"""The 2D hash-partitioned join on Spark. docs/pairs.md describes it."""

from farrow.spark.pairs.driver import Report, perform_step, score_pairs

__all__ = ["Report", "perform_step", "score_pairs"]
