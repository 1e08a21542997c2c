seq 3 >numbers
echo "numbers = LOAD 'numbers' AS (n:long);" >prelude.pig
