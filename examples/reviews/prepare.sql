-- The package's three JSON files as lines of "label<TAB>sentence", which PigStorage reads.
COPY (SELECT class, regexp_replace(text, '[\t\r\n]', ' ', 'g')
      FROM read_json(['$IN/amazon.json', '$IN/imdb.json', '$IN/yelp.json'])
      WHERE class IS NOT NULL)
TO '$OUT' (DELIMITER '\t', QUOTE '', HEADER false);
