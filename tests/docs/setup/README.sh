farrow dataset tweets --rows 500 --no-header -o reviews.tsv
farrow dataset tweets --rows 500 -o tweets.tsv
farrow dataset criteo --rows 500 --format csv -o log.csv
mkdir today
cat >setup.sql <<'END'
COPY (SELECT * RENAME (label AS clicked) FROM 'log.csv') TO 'clicks.csv';
COPY (SELECT row_number() OVER () AS id, * EXCLUDE (label) FROM 'log.csv') TO 'today.parquet';
COPY (FROM read_tsv('tweets.tsv')) TO 'tweets.parquet';
COPY (SELECT row_number() OVER () AS id, text FROM 'tweets.parquet') TO 'today/1.parquet';
END
farrow run setup.sql
