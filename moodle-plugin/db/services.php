<?php
// This file is part of the Courselight plugin for Moodle. It is free software under the GNU
// General Public License, version 3 or later, and comes with no warranty. See COPYING.txt in Moodle.

/**
 * The log function, and a service with exactly the functions that Courselight calls.
 *
 * @package local_courselight
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

$functions = [
    'local_courselight_get_log' => [
        'classname' => \local_courselight\external\get_log::class,
        'description' => "A page of one course's log, without IP addresses or anonymous events.",
        'type' => 'read',
        'capabilities' => 'local/courselight:readlog',
    ],
];

$services = [
    'Courselight' => [
        'shortname' => 'local_courselight',
        'enabled' => 1,
        'restrictedusers' => 1,
        'downloadfiles' => 0,
        'uploadfiles' => 0,
        'functions' => [
            'core_completion_get_activities_completion_status',
            'core_completion_get_course_completion_status',
            'core_course_get_contents',
            'core_course_get_courses_by_field',
            'core_enrol_get_enrolled_users',
            'core_enrol_get_enrolled_users_with_capability',
            'core_grades_get_gradeitems',
            'core_message_send_instant_messages',
            'core_webservice_get_site_info',
            'gradereport_user_get_grade_items',
            'local_courselight_get_log',
            'mod_assign_get_submissions',
            'mod_forum_get_discussion_posts',
            'mod_forum_get_forum_discussions',
            'mod_quiz_get_user_attempts',
            'mod_quiz_get_user_quiz_attempts',
        ],
    ],
];
