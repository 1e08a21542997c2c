-- The sentiment experiment of Lin and Kolcz, "Large-Scale Machine Learning at Twitter" (SIGMOD
-- 2012): from raw tweets to an ensemble on byte 4-grams, and its accuracy on other tweets.
%default TRAIN train.json
%default TEST test.json
%default MODEL model
%default N 500000
%default PARTITIONS 5

IMPORT 'labels.pig';

training = labelled_by_emoticon('$TRAIN', $N);
training = FOREACH training GENERATE label, text, RANDOM() AS random;
training = ORDER training BY random PARALLEL $PARTITIONS;
STORE training INTO '$MODEL' USING TextLRClassifierBuilder('ngrams=4 words=0');

DEFINE Classify ClassifyWithEnsemble('$MODEL', 'classifier.LR', 'vote');
test = labelled_by_emoticon('$TEST', $N);
scored = FOREACH test GENERATE label, Classify(text) AS prediction;
results = FOREACH scored GENERATE (label == prediction.label ? 1 : 0) AS matching;
accuracy = FOREACH (GROUP results ALL) GENERATE 'accuracy', AVG(results.matching), COUNT(results);
DUMP accuracy;
