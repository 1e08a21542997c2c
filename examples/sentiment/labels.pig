-- Labels English tweets by their emoticons, which are then removed, and takes `n` of each class.
DEFINE labelled_by_emoticon(path, n) RETURNS labelled {
    status = LOAD '$path' USING TweetLoader()
        AS (id:long, uid:long, text:chararray, lang:chararray);
    english = FILTER status BY lang == 'en';

    positive = FILTER english BY ContainsPositiveEmoticon(text) AND NOT ContainsNegativeEmoticon(text);
    positive = FOREACH positive GENERATE 1 AS label, RemovePositiveEmoticons(text) AS text, RANDOM() AS random;
    positive = ORDER positive BY random;
    positive = LIMIT positive $n;

    negative = FILTER english BY ContainsNegativeEmoticon(text) AND NOT ContainsPositiveEmoticon(text);
    negative = FOREACH negative GENERATE -1 AS label, RemoveNegativeEmoticons(text) AS text, RANDOM() AS random;
    negative = ORDER negative BY random;
    negative = LIMIT negative $n;

    both = UNION positive, negative;
    $labelled = FOREACH both GENERATE label, text;
};
