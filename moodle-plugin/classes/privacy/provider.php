<?php
// This file is part of the Courselight plugin for Moodle. It is free software under the GNU
// General Public License, version 3 or later, and comes with no warranty. See COPYING.txt in Moodle.

namespace local_courselight\privacy;

use core_privacy\local\metadata\collection;
use core_privacy\local\request;

/**
 * Declares what leaves Moodle. The plugin stores nothing, so it has nothing to export or delete.
 *
 * @package local_courselight
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class provider implements \core_privacy\local\metadata\provider, request\core_userlist_provider, request\plugin\provider {
    public static function get_metadata(collection $collection): collection {
        $fields = [];
        foreach (['userid', 'realuserid', 'timecreated', 'eventname', 'contextinstanceid', 'origin'] as $field) {
            $fields[$field] = "privacy:metadata:courselight:$field";
        }
        return $collection->add_external_location_link('courselight', $fields, 'privacy:metadata:courselight');
    }

    public static function get_contexts_for_userid(int $userid): request\contextlist {
        return new request\contextlist();
    }

    public static function get_users_in_context(request\userlist $userlist) {
    }

    public static function export_user_data(request\approved_contextlist $contextlist) {
    }

    public static function delete_data_for_all_users_in_context(\context $context) {
    }

    public static function delete_data_for_user(request\approved_contextlist $contextlist) {
    }

    public static function delete_data_for_users(request\approved_userlist $userlist) {
    }
}
