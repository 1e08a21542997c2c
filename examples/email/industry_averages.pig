-- The average number of views in each industry.
counts = LOAD '$output/counts';

by_industry = GROUP counts BY industry;
averages = FOREACH by_industry GENERATE group AS industry, AVG(counts.views) AS average;

STORE averages INTO '$output/averages' USING PigStorage('\t', '-schema');
