farrow dataset tweets --rows 4000 -o tweets.tsv
