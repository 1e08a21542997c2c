farrow dataset tweets --rows 500 -o reviews.tsv
farrow dataset tweets --rows 50 --seed 2 -o new.tsv
