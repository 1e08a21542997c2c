DEFINE count_by(rows, key) RETURNS counts {
    grouped = GROUP $rows BY $key;
    $counts = FOREACH grouped GENERATE group AS key, COUNT_STAR($rows) AS n;
};
