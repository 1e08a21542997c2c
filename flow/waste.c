/* What a run spent for nothing. Each rule is a query for the jobs that break it, with advice. */
#include "flow/status.h"

static const char rules[] =
    "WITH latest AS (SELECT * FROM attempts WHERE id IN (SELECT attempt FROM jobs WHERE run = ?1)),"
    " recent AS (SELECT id FROM runs WHERE flow = (SELECT flow FROM runs WHERE id = ?1)"
    "  AND id < ?1 ORDER BY id DESC LIMIT 10)"

    /* Many tiny files. */
    " SELECT job, printf('%s %d files of %.1f kB each, at %s; %s',"
    "  iif(kind = 'input', 'reads', 'writes'), files, bytes / 1e3 / files, path,"
    "  iif(kind = 'input', 'combine them', 'write fewer')) AS finding"
    " FROM latest JOIN paths ON attempt = id WHERE files >= 20 AND bytes < files * 1e6"

    /* One task far slower than the rest. */
    " UNION ALL SELECT job, printf('task %s took %.1f s, and the other %d took %.1f s together;"
    " look for skew or a missing filter', name, slowest, count - 1, total - slowest)"
    " FROM (SELECT job, name, max(tasks.seconds) AS slowest, total(tasks.seconds) AS total,"
    "  count(*) AS count FROM latest JOIN tasks ON attempt = id GROUP BY id)"
    " WHERE count >= 3 AND slowest >= 1 AND slowest > 5 * (total - slowest) / (count - 1)"

    /* One job far slower than the rest. */
    " UNION ALL SELECT job, printf('took %.1f s, and the other %d jobs took %.1f s together;"
    " split it, or speed it up first', slowest, count - 1, total - slowest)"
    " FROM (SELECT job, max(seconds) AS slowest, total(seconds) AS total,"
    "  count(seconds) AS count FROM latest)"
    " WHERE count >= 3 AND slowest >= 1 AND slowest > 4 * (total - slowest)"

    /* Far slower than in the flow's recent runs. */
    " UNION ALL SELECT job, printf('took %.1f s, against a usual %.1f s', seconds, usual)"
    " FROM latest JOIN (SELECT job, avg(seconds) AS usual FROM attempts"
    "  WHERE result = 'succeeded' AND run IN recent GROUP BY job) USING (job)"
    " WHERE seconds > 3 * usual AND seconds > usual + 1"

    /* Time lost to failures. */
    " UNION ALL SELECT job, printf('lost %.1f s to %d earlier attempt%s',"
    "  total(seconds), count(*), iif(count(*) = 1, '', 's'))"
    " FROM attempts WHERE run = ?1 AND id NOT IN (SELECT id FROM latest)"
    " GROUP BY job HAVING total(seconds) >= 1"

    /* Several jobs each reading the same large input. */
    " UNION ALL SELECT min(job), printf('is one of %d jobs that read all %.0f MB of %s;"
    " project and filter it once', count(DISTINCT job), max(bytes) / 1e6, path)"
    " FROM latest JOIN paths ON attempt = id WHERE kind = 'input' AND bytes >= 1e8"
    " GROUP BY path HAVING count(DISTINCT job) >= 3";

json_t *fw_find_waste(fw_history *history, int64_t run, fw_error *error)
{
    return fw_history_rows(history, error, rules, "i", run);
}
