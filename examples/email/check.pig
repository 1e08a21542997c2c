-- What must hold before anything is sent. If it does not, this fails, and nothing is rendered.
emails = LOAD '$output/emails';
counts = LOAD '$output/counts';

ASSERT emails BY name IS NOT NULL AND address IS NOT NULL AND views IS NOT NULL AND average IS NOT NULL,
    'an e-mail lacks a field';
ASSERT emails BY address MATCHES '[\\w.+-]+@[\\w.-]+', 'an address could alter the header';
ASSERT emails BY views >= 0 AND views < 10000000 AND (busier IS NULL OR SIZE(busier) <= 4),
    'a count is not plausible';

by_member = COGROUP emails BY id INNER, counts BY id;
members = FOREACH by_member {
    consenting = FILTER counts BY subscribed;
    GENERATE COUNT(emails) AS copies, COUNT(consenting) AS consents;
};
ASSERT members BY copies == 1, 'a member would get two e-mails';
ASSERT members BY consents == 1, 'a member who did not subscribe would get an e-mail';

shown = FOREACH emails GENERATE FLATTEN(busier.other) AS other;
exposed = JOIN shown BY other, counts BY id;
ASSERT exposed BY NOT (private AND other == id), 'a private member would be shown';

-- An ASSERT runs only if a STORE needs its relation, so all of them are counted here.
everything = COGROUP counts ALL, members ALL, exposed ALL;
totals = FOREACH everything GENERATE COUNT(counts) AS known, COUNT(members) AS sent, COUNT(exposed) AS named;
ASSERT totals BY sent * 2 > known, 'fewer than half of the members would get an e-mail';

STORE totals INTO '$output/checked';
