-- For tweets that carry no language: trains a model on those that do, and has IdentifyLanguage
-- apply it. Prints how often each language is taken for each.
%default TRAIN train.json
%default TEST test.json
%default MODEL language-model

known = LOAD '$TRAIN' USING TweetLoader();
known = FILTER known BY lang IS NOT NULL;
known = FOREACH known GENERATE lang, text;
STORE known INTO '$MODEL' USING TextLRClassifierBuilder();

DEFINE Language IdentifyLanguage('$MODEL');
status = LOAD '$TEST' USING TweetLoader();
tagged = FOREACH status GENERATE lang, Language(text) AS identified;
counts = FOREACH (GROUP tagged BY (lang, identified)) GENERATE FLATTEN(group), COUNT_STAR(tagged);
DUMP counts;
