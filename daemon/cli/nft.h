/* SPDX-License-Identifier: GPL-2.0 */
/* The rules of an exported ruleset; nft_sets.c writes the sets that they use. */
#ifndef BLOOMGATE_CLI_NFT_H
#define BLOOMGATE_CLI_NFT_H

#include <jansson.h>
#include <stdbool.h>

#define NFT_BAN_LENGTHS 129

/*
 * Which nft sets stand for one of ours, by IP version: 0 is IPv4. They are
 * named listV_SET and banV_LENGTH_SET.
 */
struct nft_contents {
	bool listed[2];
	bool banned[2][NFT_BAN_LENGTHS];
};

static inline int nft_version(int index)
{
	return index ? 6 : 4;
}

void nft_print_head(void);
/* Returns whether the set acts on packets, and so has chains. */
bool nft_print_chains(const json_t *set, const struct nft_contents *contents);
/* @sets are those with chains. */
void nft_print_tail(const json_t *sets);

#endif
