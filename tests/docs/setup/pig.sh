farrow dataset tweets --rows 10000 --no-header -o tweets.tsv
seq 9 >data
echo "a = LOAD 'data'; STORE a INTO 'out/\$DATE';" >script.pig
