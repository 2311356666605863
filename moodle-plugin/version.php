<?php
// This file is part of the Courselight plugin for Moodle. It is free software under the GNU
// General Public License, version 3 or later, and comes with no warranty. See COPYING.txt in Moodle.

/**
 * Version details.
 *
 * @package local_courselight
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

$plugin->component = 'local_courselight';
$plugin->version = 2027010200;
$plugin->requires = 2024100700; // Moodle 4.5.
$plugin->release = '0.1.0';
$plugin->maturity = MATURITY_BETA;
