<?php
// This file is part of the Courselight plugin for Moodle. It is free software under the GNU
// General Public License, version 3 or later, and comes with no warranty. See COPYING.txt in Moodle.

/**
 * English strings.
 *
 * @package local_courselight
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['courselight:readlog'] = 'Read course logs for Courselight';
$string['pluginname'] = 'Courselight';
$string['privacy:metadata:courselight'] = 'The plugin stores nothing. It lets the institution\'s Courselight service read course logs.';
$string['privacy:metadata:courselight:contextinstanceid'] = 'The course or activity in which it happened.';
$string['privacy:metadata:courselight:eventname'] = 'What was done.';
$string['privacy:metadata:courselight:origin'] = 'Whether it came from the web, the app or a script.';
$string['privacy:metadata:courselight:realuserid'] = 'Who was logged in as that user, if anyone.';
$string['privacy:metadata:courselight:timecreated'] = 'When it happened.';
$string['privacy:metadata:courselight:userid'] = 'The user who did it.';
