-- Splits labelled sentences, trains an ensemble on one part, and scores the other.
%default MODELS 3

reviews = LOAD '$DIR/reviews.tsv' AS (label:int, text:chararray);
reviews = FOREACH reviews GENERATE label, text, RANDOM() AS random;
SPLIT reviews INTO training IF random <= 0.8, test IF random > 0.8;

rmf '$DIR/model'
training = ORDER training BY random PARALLEL $MODELS;
STORE training INTO '$DIR/model' USING TextLRClassifierBuilder();

DEFINE Classify ClassifyWithEnsemble('$DIR/model', 'classifier.LR', 'probability');
scored = FOREACH test GENERATE label, text, Classify(text) AS prediction;

examples = FOREACH scored GENERATE prediction.label, ROUND_TO(prediction.confidence, 2), text;
examples = LIMIT examples 5;
DUMP examples;

results = FOREACH scored GENERATE (label == prediction.label ? 1 : 0) AS matching;
accuracy = FOREACH (GROUP results ALL) GENERATE
    SPRINTF('accuracy %.3f on %d held-out sentences', AVG(results.matching), COUNT(results));
DUMP accuracy;
