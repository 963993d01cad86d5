/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KEYS_UNREADABLE_H
#define KEYS_UNREADABLE_H

struct unreadable {
	char text[160];
};

/* Why a user's file did not open and, if it is for lack of rights, what to do. */
struct unreadable unreadable(int error);

#endif
