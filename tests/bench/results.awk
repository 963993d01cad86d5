# SPDX-License-Identifier: GPL-2.0
#
# Reads rows.tsv and then a results file, for table.awk or chart.awk.

BEGIN {
	FS = "\t"
	BASELINE = "^no (filter|load)$"
}

/^#/ {
	machine = substr($0, 3)
	next
}

FNR == NR {
	rows[++row_count] = $1
	unit[$1] = $2
	target[$1] = $3
	only_for[$1] = $4
	peer_row[$1] = $5 == "" ? $1 : $5
	title[$1] = $6
	next
}

# `ipset restore` streams its input, and is no peer for a load's memory.
$1 == "load memory" && $3 == "ipset restore" { next }

{
	if (!($2 in known))
		workloads[known[$2] = ++workload_count] = $2
	is_new = !(($1, $2, $3) in value)
	if (is_new && $3 != "bloomgate")
		peers[$1, $2, ++peer_count[$1, $2]] = $3
	if (is_new || $4 + 0 < value[$1, $2, $3])
		value[$1, $2, $3] = $4 + 0
}

function was_measured(row, workload) {
	return (row, workload, "bloomgate") in value
}

function best_peer(row, workload,    i, peer, best) {
	for (i = 1; i <= peer_count[row, workload]; i++) {
		peer = peers[row, workload, i]
		if (peer !~ BASELINE && (best == "" || value[row, workload, peer] < value[row, workload, best]))
			best = peer
	}
	return best
}

function ratio(row, workload,    theirs) {
	theirs = value[peer_row[row], workload, best_peer(peer_row[row], workload)]
	return theirs / value[row, workload, "bloomgate"]
}

# Rounded down, so that a miss never shows its target's figure.
function times(number) {
	return number < 1 ? sprintf("%.2fx", int(number * 100) / 100) : sprintf("%.1fx", int(number * 10) / 10)
}

function entries(workload) {
	return value["entries", workload, "all"]
}

function grouped(number) {
	return number < 1000 ? number : grouped(int(number / 1000)) sprintf(",%03d", number % 1000)
}

function figure(number) {
	if (number >= 99.5)
		return grouped(int(number + 0.5))
	return sprintf(number >= 9.95 ? "%.1f" : number >= 0.1 ? "%.2f" : "%.3f", number)
}
