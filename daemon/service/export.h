/* SPDX-License-Identifier: GPL-2.0 */
/* `bloomgated --export`: what a start would load, with no module. */
#ifndef SERVICE_EXPORT_H
#define SERVICE_EXPORT_H

/* Writes the answer of "show" to standard output. Returns 0 or an errno. */
int export_run(const char *config_path);

#endif
