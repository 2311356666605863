<?php
// This file is part of the Courselight plugin for Moodle. It is free software under the GNU
// General Public License, version 3 or later, and comes with no warranty. See COPYING.txt in Moodle.

namespace local_courselight\external;

use core_external\external_api;
use core_external\external_function_parameters;
use core_external\external_single_structure;
use core_external\external_value;

/**
 * A page of one course's standard log, in order of time and id.
 *
 * @package local_courselight
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class get_log extends external_api {
    private const MOST_ROWS = 50000;
    private const COLUMNS = 'id, timecreated, userid, realuserid, origin, eventname, contextinstanceid';

    public static function execute_parameters(): external_function_parameters {
        return new external_function_parameters([
            'courseid' => new external_value(PARAM_INT, 'The course'),
            'since' => new external_value(PARAM_INT, 'The time of the last row already read'),
            'afterid' => new external_value(PARAM_INT, 'The id of that row, or 0'),
            'limit' => new external_value(PARAM_INT, 'Rows to return, from 1 to ' . self::MOST_ROWS),
        ]);
    }

    public static function execute(int $courseid, int $since, int $afterid, int $limit): array {
        global $DB;

        self::validate_parameters(self::execute_parameters(), compact('courseid', 'since', 'afterid', 'limit'));
        if ($limit < 1 || $limit > self::MOST_ROWS) {
            throw new \invalid_parameter_exception('limit is out of range');
        }
        $context = \core\context\course::instance($courseid);
        self::validate_context($context);
        require_capability('local/courselight:readlog', $context);

        $span = $DB->get_record_sql(
            'SELECT MIN(timecreated) AS oldest, MAX(timecreated) AS newest FROM {logstore_standard_log}'
        );
        $records = $DB->get_recordset_select(
            'logstore_standard_log',
            'courseid = ? AND anonymous = 0 AND timecreated >= ? AND (timecreated > ? OR id > ?)',
            [$courseid, $since, $since, $afterid],
            'timecreated, id',
            self::COLUMNS,
            0,
            $limit
        );
        $rows = [];
        foreach ($records as $record) {
            $rows[] = array_values((array) $record);
        }
        $records->close();
        // As one string, because Moodle would otherwise spend most of the call checking each cell.
        return ['rows' => json_encode($rows, JSON_NUMERIC_CHECK), 'oldest' => $span->oldest, 'newest' => $span->newest];
    }

    public static function execute_returns(): external_single_structure {
        return new external_single_structure([
            'rows' => new external_value(PARAM_RAW, 'A JSON list of rows, each a list of ' . self::COLUMNS),
            'oldest' => new external_value(PARAM_INT, "The time of the site's first log row"),
            'newest' => new external_value(PARAM_INT, "The time of the site's last log row"),
        ]);
    }
}
