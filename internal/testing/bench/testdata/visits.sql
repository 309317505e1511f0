/* Page views to daily visits and bounces by entry page. A visit ends after 30 idle minutes. */
CREATE TABLE traffic AS
SELECT time::DATE AS date, page, count(*) AS visits, count(*) FILTER (after IS NULL OR after - time > INTERVAL 30 MINUTE) AS bounces
FROM (
    SELECT time, page, lag(time) OVER own AS before, lead(time) OVER own AS after
    FROM read_csv('views.csv', types = {'time': 'TIMESTAMP', 'visitor': 'VARCHAR'})
    WINDOW own AS (PARTITION BY visitor ORDER BY time)
)
WHERE before IS NULL OR time - before > INTERVAL 30 MINUTE
GROUP BY ALL;
