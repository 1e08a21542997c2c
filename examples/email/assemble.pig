-- One row for each e-mail. A member below the industry's average gets advice, and any other, praise.
counts = LOAD '$output/counts';
busier = LOAD '$output/busier';
averages = LOAD '$output/averages';

readers = FILTER counts BY subscribed;
with_average = JOIN readers BY industry, averages BY industry USING 'replicated';
with_busier = JOIN with_average BY id LEFT, busier BY member;
emails = FOREACH with_busier GENERATE
    id AS id,
    (views < average ? 'advice' : 'praise') AS kind,
    name AS name,
    address AS address,
    readers::industry AS industry,
    views AS views,
    appearances AS appearances,
    average AS average,
    busier::busier AS busier;

STORE emails INTO '$output/emails' USING PigStorage('\t', '-schema');
