package scratch

import (
	"fmt"

	"github.com/educe-ilp/educe/internal/sqltext"
)

// Works makes three tables with five rows for each of so many jobs, and declares no keys.
//
// A job is late if one of its lines has at least 7 of an imported part. The column noisy is
// that with a tenth of the answers turned over. In the column clean no answer is wrong, but there
// is an exception: a job is late too if it has at least 9 of a recalled part, as about twenty do.
func (db *DB) Works(jobs int) error {
	parts := jobs / 20
	// numbers gives the column i the values from 0 up to n.
	numbers := func(n int) string {
		switch db.Dialect {
		case sqltext.Postgres:
			return fmt.Sprintf("(SELECT generate_series(0::bigint, %d) AS i) AS n", n-1)
		case sqltext.Trino: // whose sequences are short
			return fmt.Sprintf("(SELECT a * 5000 + b AS i FROM UNNEST(sequence(0, %d)) AS x(a), UNNEST(sequence(0, 4999)) AS y(b) WHERE a * 5000 + b < %d) AS n", n/5000, n)
		}
		return fmt.Sprintf("(WITH RECURSIVE s(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s WHERE i < %d) SELECT i FROM s) AS n", n-1)
	}
	// draw gives a number below n that looks random, and is the same in each engine: a cubic in i, modulo a prime.
	draw := func(salt, n int) string {
		x := fmt.Sprintf("((i * %d + %d) %% 2147483647)", 1_000_000_007+salt*7_919_003, salt*104_729)
		return fmt.Sprintf("CAST(%s * %[1]s %% 2147483647 * %[1]s %% 2147483647 %% %d AS integer)", x, n)
	}
	statements := []string{
		fmt.Sprintf(`CREATE TABLE parts AS SELECT CAST(i AS integer) AS part_id, %s AS weight, CASE WHEN %s = 0 AND i > 1 THEN 'import' ELSE 'local' END AS origin,
			CASE WHEN i < 2 THEN 'recalled' WHEN %s = 0 THEN 'old' ELSE 'current' END AS state FROM %s`, draw(1, 500), draw(2, 4), draw(3, 3), numbers(parts)),
		fmt.Sprintf(`CREATE TABLE lines AS SELECT %s AS job_id, %s AS part_id, 1 + %s AS qty FROM %s`, draw(4, jobs), draw(5, parts), draw(6, 10), numbers(4*jobs-parts)),
		fmt.Sprintf(`CREATE TABLE jobs AS SELECT CAST(i AS integer) AS job_id, CASE %s WHEN 0 THEN 'north' WHEN 1 THEN 'south' ELSE 'night' END AS crew, %s AS hours,
			CASE WHEN (coalesce(usual, 0) = 1) <> (%s = 0) THEN 'yes' ELSE 'no' END AS noisy, CASE WHEN usual IS NULL THEN 'no' ELSE 'yes' END AS clean
			FROM %s LEFT JOIN (SELECT job_id AS job, max(CASE WHEN origin = 'import' THEN 1 ELSE 0 END) AS usual FROM lines JOIN parts ON parts.part_id = lines.part_id
			WHERE origin = 'import' AND qty >= 7 OR state = 'recalled' AND qty >= 9 GROUP BY job_id) AS late ON job = i`, draw(7, 3), draw(8, 100), draw(9, 10), numbers(jobs)),
	}
	if db.Dialect == sqltext.Postgres {
		statements = append(statements, "VACUUM ANALYZE parts, lines, jobs")
	}
	return db.Exec(statements...)
}

// The rules of Works, as educe words them.
const (
	UsualRule = "there is a row of lines (where qty is at least 7 and parts.origin is import)"
	RareRule  = "there is a row of lines (where qty is at least 9 and parts.state is recalled)"
)
