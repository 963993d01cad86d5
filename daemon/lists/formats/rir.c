// SPDX-License-Identifier: GPL-2.0
/*
 * A registry's delegation file: "registry|cc|type|start|value|date|status".
 * The value is a number of addresses for IPv4, and a prefix length for IPv6.
 */
#include "lists/formats/format.h"
#include "lists/formats/key.h"
#include "lists/formats/row.h"

#define TITLES "registry|cc|type|start|value|date|status|id"

enum {
	REGISTRY,
	COUNTRY,
	TYPE,
	START,
	VALUE,
	DATE,
	STATUS
};

static bool rir_claims(struct text line)
{
	struct row row;

	if (!text_find(line, '|'))
		return false;
	row_split(&row, line, '|');
	return row.count > DATE && text_is_number(row.cells[VALUE]) &&
	       text_is_one_of(row.cells[TYPE], WORDS("asn", "ipv4", "ipv6"));
}

static const char *parse_ipv4(const struct row *row, struct range *range)
{
	const int64_t size = text_number(row->cells[VALUE]);
	const char *problem = key_parse(row->cells[START], range);

	if (problem)
		return problem;
	if (range->family != FAMILY_IPV4 || size < 1 ||
	    size - 1 > UINT32_MAX - range->first[0])
		return "not a number of addresses that fits";
	range->last[0] = range->first[0] + (size - 1);
	return NULL;
}

static void read_delegation(struct scan *scan, const struct row *row,
			    struct text line)
{
	struct range range;
	const char *problem = text_is(row->cells[TYPE], "ipv4") ?
				      parse_ipv4(row, &range) :
				      key_from_extent(row->cells[START],
						      row->cells[VALUE],
						      &range);

	if (problem)
		scan_reject(scan, problem, line);
	else
		scan_entry(scan, ENTRY_LISTED, &range, line);
}

static bool holds_no_addresses(const struct row *row)
{
	const bool is_version = text_is_digits_or(row->cells[REGISTRY], ".");

	return is_version || text_is(row_cell(row, DATE), "summary") ||
	       text_is(row_cell(row, TYPE), "asn") ||
	       text_is_one_of(row_cell(row, STATUS),
			      WORDS("available", "reserved", "ianapool",
				    "ietf"));
}

static bool is_delegation(const struct row *row)
{
	return text_is_one_of(row_cell(row, TYPE), WORDS("ipv4", "ipv6")) &&
	       text_is_one_of(row_cell(row, STATUS),
			      WORDS("allocated", "assigned"));
}

static const char *rir_read(struct scan *scan, const struct sample *sample)
{
	struct header header;
	struct text line;
	struct row row;

	(void)sample;
	header_set(&header, text_of(TITLES), '|');
	if (only_naming(&scan->only, text_of("country")))
		header.titles.cells[COUNTRY] = text_of("country");
	header_bind(scan, &header);
	while (row_read(scan, &row, &line, '|'))
		if (row.count > VALUE && holds_no_addresses(&row))
			scan_skip(scan);
		else if (!is_delegation(&row))
			scan_reject(scan, "not a whole delegation record",
				    line);
		else if (header_picks(scan, &header, &row))
			read_delegation(scan, &row, line);
	return "rir";
}

const struct format format_rir = {
	.claims = rir_claims,
	.read = rir_read,
	.evidence = EVIDENCE_OUTNUMBERS_KEYS,
	.has_fields = true,
};
