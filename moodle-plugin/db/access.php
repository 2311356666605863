<?php
// This file is part of the Courselight plugin for Moodle. It is free software under the GNU
// General Public License, version 3 or later, and comes with no warranty. See COPYING.txt in Moodle.

/**
 * The right to read a course's log. No role has it until an admin allows it.
 *
 * @package local_courselight
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

$capabilities = [
    'local/courselight:readlog' => [
        'riskbitmask' => RISK_PERSONAL,
        'captype' => 'read',
        'contextlevel' => CONTEXT_COURSE,
        'archetypes' => [],
    ],
];
