-- A model of the day's tweets, and a tenth of them held out to judge it.
tweets = LOAD '$day/tweets.tsv' AS (label:int, text:chararray);
drawn = FOREACH tweets GENERATE label, text, RANDOM() AS random;
SPLIT drawn INTO training IF random <= 0.9, held_out OTHERWISE;
test = FOREACH held_out GENERATE label, text;

rmf $day/model;
rmf $day/test;
STORE training INTO '$day/model' USING TextLRClassifierBuilder();
STORE test INTO '$day/test';
