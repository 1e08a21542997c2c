-- Both kinds of e-mail, each kind as a folder of mbox files.
emails = LOAD '$output/emails';
counts = LOAD '$output/counts';

-- A list of names for each member who has busier connections.
listed = FOREACH emails GENERATE id AS reader, FLATTEN(busier) AS (other, other_views);
named = JOIN listed BY other, counts BY id;
entries = FOREACH named GENERATE
    reader AS reader, other AS other, other_views AS views,
    SPRINTF('\n  - %s, %d views', name, other_views) AS line;
by_reader = GROUP entries BY reader;
lists = FOREACH by_reader {
    sorted = ORDER entries BY views DESC, other;
    GENERATE group AS reader, CONCAT('\n\nSee what these connections do:', BagToString(sorted.line, '')) AS list;
};

joined = JOIN emails BY id LEFT, lists BY reader;
letters = FOREACH joined GENERATE
    kind,
    SPRINTF('From news@example.com Thu Jan  1 00:00:00 1970\nFrom: news@example.com\nTo: %s\nContent-Type: text/plain; charset=utf-8', address) AS header,
    SPRINTF('Hello %s,\n\nYour profile had %d views, and came up in %d searches.\nThe average in %s is %.1f views.', name, views, appearances, industry, average) AS figures,
    (list IS NULL ? '' : list) AS list;
SPLIT letters INTO few IF kind == 'advice', many OTHERWISE;

advice = FOREACH few GENERATE CONCAT(header, '\nSubject: Get your profile seen\n\n', figures, list, '\n');
praise = FOREACH many GENERATE CONCAT(header, '\nSubject: Your profile stands out\n\n', figures, '\n');

STORE advice INTO '$output/advice';
STORE praise INTO '$output/praise';
